package dev.escrow.internal.history;

import dev.escrow.Changes;
import dev.escrow.Conflict;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.Undo;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The one implementation of {@link Undo}. Immutable.
 *
 * @param commit starts the transaction, on any thread
 */
record UndoPlan(
    boolean alreadyUndone,
    Map<ProfileId, Changes> changes,
    List<Conflict> conflicts,
    Supplier<CompletableFuture<Outcome>> commit)
    implements Undo {
  @Override
  public CompletableFuture<Outcome> apply() {
    return commit.get();
  }
}
