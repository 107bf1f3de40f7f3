package dev.escrow;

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
   * applies it exactly once, wherever and whenever that profile is loaded.
   */
  void send(ProfileStore<?> store, String key, Object message);

  /** Ends the body as {@link AbortReason#DECLINED}, with this message. Does not return. */
  void abort(String message);
}
