package dev.escrow.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Conflict;
import dev.escrow.Outcome;
import dev.escrow.Restore;
import dev.escrow.error.EscrowException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.tx.AbortException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The one implementation of {@link Restore}. Thread-safe. */
public final class GameRestore<T> implements Restore<T> {
  private final Restorer restorer;
  private final Callbacks callbacks;

  private final RestorePlan<T> plan;

  public GameRestore(Restorer restorer, RestorePlan<T> plan) {
    this.restorer = restorer;
    this.callbacks = restorer.context().callbacks();

    this.plan = plan;
  }

  @Override
  public Optional<Instant> checkpoint() {
    return Optional.ofNullable(plan.checkpoint());
  }

  @Override
  public int replayed() {
    return plan.replayed();
  }

  @Override
  public List<Conflict> conflicts() {
    return plan.conflicts();
  }

  @Override
  public Optional<T> value() {
    return Optional.ofNullable(plan.value()).map(Checked::get);
  }

  @Override
  public CompletableFuture<Outcome> apply() {
    return callbacks.serve("a restore", () -> restorer.apply(plan));
  }

  /** The value is checked on the caller's thread, so that it may change its own copy afterwards. */
  @Override
  public CompletableFuture<Outcome> apply(T resolved) {
    requireNonNull(resolved, "resolved");
    Checked<T> previous = plan.value() != null ? plan.value() : plan.type().schema().template();
    Checked<T> checked;
    try {
      if (previous.migrations().size() < plan.seen().migrations().size()) {
        throw new IncompatibleDataException(
            plan.profile(), "it has a newer server's migrations, so this server cannot replace it");
      }
      checked = plan.type().accept(plan.profile(), previous, resolved);
    } catch (EscrowException refusal) {
      return completedFuture(AbortException.outcomeOf(refusal));
    }
    return callbacks.serve("a restore", () -> restorer.applyByHand(plan, checked));
  }
}
