package dev.escrow.admin;

import java.util.concurrent.CompletableFuture;

/** The profiles that an erasure would touch, each in the state that it was seen in. Thread-safe. */
public interface ErasurePlan {
  /** What {@link #apply} would do. It scans the table, and writes nothing. */
  CompletableFuture<Erasure> preview();

  /**
   * Erases the planned profiles, and no others. If one has changed since the plan, it does nothing
   * and lists that one as {@link Erasure#changed}. It scans the table.
   */
  CompletableFuture<Erasure> apply();
}
