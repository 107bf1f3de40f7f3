package dev.escrow.testing;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** How the database and its client treat a request. By default, they just pass it on. */
interface Service {
  Service DIRECT = new Service() {};

  /** Answers a request that has arrived. {@code action} applies it to the table. */
  default <T> CompletableFuture<T> serve(Call call, Supplier<CompletableFuture<T>> action) {
    return action.get();
  }

  /** Whether the client may send a call again by itself. */
  default boolean retries() {
    return false;
  }

  /** How long the client waits after this many tries of a call, or empty if it gives up. */
  default Optional<Duration> backoff(Call failed, int tries) {
    return Optional.empty();
  }
}
