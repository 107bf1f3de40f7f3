package dev.escrow;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * What a transaction's body sees: private drafts of its participants. Valid only inside the body,
 * on its thread. Whatever else the body does cannot be rolled back.
 */
public interface Transaction {
  /** The participant's draft. Changing a mutable one counts, with or without {@link #set}. */
  <T> T get(Participant<T> participant);

  /** Replaces the participant's draft. */
  <T> void set(Participant<T> participant, T value);

  /** Replaces the participant's draft with a function of it. */
  default <T> void update(Participant<T> participant, UnaryOperator<T> change) {
    set(participant, change.apply(get(participant)));
  }

  /**
   * Puts a message in a profile's inbox if the transaction commits. The store's mail handler
   * applies it exactly once, when that profile is in a session or {@code claimMail} is called.
   */
  void send(ProfileStore<?> store, String key, Object message);

  /**
   * As {@link #send(ProfileStore, String, Object)}. If the handle came from {@link
   * ProfileStore#existing}, the transaction aborts as {@link AbortReason#NOT_FOUND} unless the
   * recipient exists. The recipient need not be a participant.
   */
  void send(SharedProfile<?> recipient, Object message);

  /** Whether the participant is stored or in a session, as this body has left it so far. */
  boolean exists(Participant<?> participant);

  /**
   * Deletes a shared profile if the transaction commits, and keeps its history and its owners. The
   * transaction aborts if mail waits for the profile, or a session has it. A later {@link #set} or
   * update keeps the profile after all, with what the body had changed in it. Merely changing a
   * mutable draft does not.
   */
  void delete(Participant<?> participant);

  /**
   * Removes the matching messages from an inbox if the transaction commits, and returns them. The
   * transaction aborts as {@link AbortReason#BUSY} if the inbox changes before it can commit.
   */
  <M> List<M> take(Mailbox<M> inbox, Predicate<? super M> which);

  /** Ends the body as {@link AbortReason#DECLINED}, with this message. Does not return. */
  void abort(String message);
}
