package dev.escrow.internal.runtime;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Counts the work that closing must wait for. */
public final class WorkTracker {
  private final EventLoop loop;
  private int running;
  private @Nullable CompletableFuture<Void> idle;

  public WorkTracker(EventLoop loop) {
    this.loop = loop;
  }

  /** Counts this future until it ends, and returns it. */
  public <R> CompletableFuture<R> track(CompletableFuture<R> future) {
    running++;
    future.whenComplete(
        (value, failure) -> {
          running--;
          checkSoon();
        });
    return future;
  }

  /** Completes when nothing is in flight. For one caller only. */
  public CompletableFuture<Void> idle() {
    CompletableFuture<Void> awaited = new CompletableFuture<>();
    idle = awaited;
    checkSoon();
    return awaited;
  }

  /** Not at once, since work that ends often starts its sequel in the same task. */
  private void checkSoon() {
    CompletableFuture<Void> awaited = idle;
    if (awaited != null && running == 0) {
      loop.execute(
          () -> {
            if (running == 0) {
              awaited.complete(null);
            }
          });
    }
  }
}
