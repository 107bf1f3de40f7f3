package dev.escrow.internal.shared;

import dev.escrow.Outcome;
import dev.escrow.Timings;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.text.Redaction;
import dev.escrow.internal.tx.AbortException;
import dev.escrow.internal.tx.Draft;
import dev.escrow.internal.tx.TransactionPlan;
import dev.escrow.internal.tx.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The updates of one shared profile that share a lock and a write. It takes more until its body
 * starts, so the longer the lock takes, the more each write carries.
 */
final class UpdateBatch<T> {
  private static final Logger LOG = LoggerFactory.getLogger(UpdateBatch.class);

  /** Keeps the lock short, and with the bound on the profile's queue, bounds what can wait. */
  private static final int CAPACITY = 1_000;

  private final SharedHandle<T> handle;
  private final List<Update> updates = new ArrayList<>();
  private boolean closed;

  UpdateBatch(SharedHandle<T> handle) {
    this.handle = handle;
  }

  /** Adds an update, or returns null if it belongs in another batch. */
  @SuppressWarnings("unchecked") // Equal handles have one store, and so one type.
  synchronized <U> @Nullable CompletableFuture<U> offer(
      SharedHandle<U> through, UnaryOperator<U> change) {
    if (closed || updates.size() == CAPACITY || !through.equals(handle)) {
      return null;
    }
    Update update = new Update((UnaryOperator<T>) change);
    updates.add(update);
    return (CompletableFuture<U>) update.result;
  }

  /** Runs the batch as a transaction. Completes, and never fails, once every caller is answered. */
  CompletableFuture<Void> run(Participation<T> profile) {
    Timings timings = handle.timings();
    TransactionPlan<Boolean> plan =
        TransactionPlan.internal(Map.of(handle.identity(), profile), null, timings, this::body);
    return handle
        .transactions()
        .run(plan)
        .handle(
            (result, unknown) -> {
              Throwable failure =
                  unknown != null ? Futures.cause(unknown) : failureOf(result.outcome());
              close().forEach(update -> update.answer(failure));
              return null;
            });
  }

  private boolean body(Workspace workspace) {
    Draft<T> draft = workspace.draftOf(handle.identity());
    close().forEach(update -> update.applyTo(draft));
    if (updates.stream().allMatch(update -> update.refusal != null)) {
      workspace.abort("every update was refused"); // So the handle's owners do not apply either.
    }
    return true;
  }

  private synchronized List<Update> close() {
    closed = true;
    return updates;
  }

  private @Nullable Throwable failureOf(Outcome outcome) {
    return outcome instanceof Outcome.Aborted aborted
        ? AbortException.failureOf(handle.id(), aborted)
        : null;
  }

  private final class Update {
    private final UnaryOperator<T> change;
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private @Nullable T value;
    private @Nullable Throwable refusal;

    Update(UnaryOperator<T> change) {
      this.change = change;
    }

    void applyTo(Draft<T> draft) {
      refusal = null; // A stateless server may be trying again.
      try {
        value = draft.apply(change).get();
      } catch (Throwable failure) {
        LOG.warn("{}: an update was refused", handle.id(), Redaction.forLog(failure));
        refusal = failure;
      }
    }

    void answer(@Nullable Throwable failureOfBatch) {
      Futures.complete(result, value, refusal != null ? refusal : failureOfBatch);
    }
  }
}
