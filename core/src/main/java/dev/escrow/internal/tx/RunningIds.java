package dev.escrow.internal.tx;

import dev.escrow.Outcome;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.KeyedMutex;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The transaction ids in use on this server. Calls with one id run one after another. */
final class RunningIds {
  private final KeyedMutex<String> order;
  private final Map<String, CompletableFuture<Outcome>> running = new HashMap<>();

  RunningIds(EventLoop loop) {
    this.order = new KeyedMutex<>(loop);
  }

  /**
   * Completes when every earlier call with this id has ended; the id is held until this one has.
   */
  CompletableFuture<Void> reserve(String journal, CompletableFuture<Outcome> resolution) {
    AsyncMutex.Ticket ticket = order.join(journal, null);
    ticket.granted().thenRun(() -> running.put(journal, resolution));
    resolution.whenComplete(
        (outcome, unknown) -> {
          running.remove(journal, resolution);
          ticket.leave();
        });
    return ticket.granted();
  }

  /** The resolution of the call that has this id now, if one has. */
  @Nullable CompletableFuture<Outcome> resolutionOf(String journal) {
    return running.get(journal);
  }
}
