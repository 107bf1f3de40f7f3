package dev.escrow;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A plan to take back one transaction or receipt, for all its parties at once. Making it has
 * written nothing. Thread-safe.
 */
public interface Undo {
  /** Whether the transaction had already been undone. Then there is nothing else in the plan. */
  boolean alreadyUndone();

  /** What the undo would do to each party. */
  Map<ProfileId, Changes> changes();

  /** What was in the way when the plan was made. */
  List<Conflict> conflicts();

  /**
   * Applies the changes to the parties as they are now, as one transaction. It is {@link
   * AbortReason#DECLINED} if the plan has conflicts or one has arisen since, and a {@link
   * Outcome.Duplicate} if the transaction has been undone before. The original id stays used.
   */
  CompletableFuture<Outcome> apply();
}
