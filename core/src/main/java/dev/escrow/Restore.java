package dev.escrow;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A plan to take a profile back to a checkpoint, with the changes of every transaction since. It
 * drops plain updates only. Making it has written nothing. Thread-safe.
 */
public interface Restore<T> {
  /** When the checkpoint's value was written; empty if there is none. */
  Optional<Instant> checkpoint();

  /** How many transactions were replayed on it. */
  int replayed();

  /** What did not fit, oldest first. */
  List<Conflict> conflicts();

  /**
   * The result, without the changes that did not fit. Empty if a conflict left none that could be
   * trusted, such as a gap in the ledger.
   */
  Optional<T> value();

  /**
   * Stores {@link #value()}, as a transaction. It is {@link AbortReason#DECLINED} if there are
   * conflicts, or if the profile has had a transaction since the plan: then make another. A profile
   * in a live session needs a store that allows remote transactions. A plan commits at most once.
   */
  CompletableFuture<Outcome> apply();

  /**
   * As {@link #apply()}, with a value in which the caller has resolved the conflicts. Nobody can
   * tell afterwards what that value accounts for, so it is a conflict for any later restore or undo
   * that would reach back past it.
   */
  CompletableFuture<Outcome> apply(T resolved);
}
