package dev.escrow;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** One session of a profile: while it lasts, only this server changes the data. Thread-safe. */
public interface Profile<T> extends Participant<T> {
  /** What a profile can do now. A game can refuse client input unless it is {@link #ACTIVE}. */
  enum State {
    /** Updates run at once. */
    ACTIVE,
    /** A transaction holds the profile or waits for it; updates run after it. */
    IN_TRANSACTION,
    /**
     * A transaction's outcome is unknown; until it is known, updates wait, and saves and trades
     * fail.
     */
    BLOCKED,
    /** The session has ended, or is writing its last save. */
    ENDED
  }

  /**
   * The current value, from memory. Nothing done to it changes the profile: a record is deeply
   * frozen and costs nothing, and a mutable value is a copy.
   */
  T get();

  /**
   * Changes the value in memory, for the next save, and returns the new value. The function runs at
   * once on this thread, unless a transaction holds the profile: then it runs afterwards, on a
   * worker. A result that could not be stored is refused, logged, and changes nothing.
   */
  CompletableFuture<T> update(UnaryOperator<T> change);

  /** Makes every earlier update durable. It writes nothing if they already are. */
  CompletableFuture<Void> save();

  /**
   * Saves, unlocks and ends the session, after any running transaction. If storage fails, so does
   * the future, and the server keeps trying until it closes.
   */
  CompletableFuture<Void> release();

  /**
   * Applies the mail that waits for this profile now, and returns how many messages that was. One
   * that the handler refuses stays in the inbox.
   *
   * @throws IllegalStateException if the store takes no mail
   */
  CompletableFuture<Integer> claimMail();

  /** What the profile can do now. */
  State state();

  /** The people whose data this is. */
  Set<String> owners();

  /** Completes when the session has ended, with the reason. */
  CompletableFuture<EndReason> ended();
}
