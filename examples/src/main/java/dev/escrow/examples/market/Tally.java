package dev.escrow.examples.market;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.examples.audit.Auditor;
import dev.escrow.examples.audit.Census;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Keeps a recent census for as long as someone is looking. Thread-safe. */
final class Tally implements AutoCloseable {
  private static final Duration FRESH_FOR = Duration.ofMillis(400);

  /** A census, which of them it is, and when it was finished. */
  record Reading(Census census, long number, long nanos) {
    Duration age() {
      return Duration.ofNanos(System.nanoTime() - nanos);
    }
  }

  private final Auditor auditor;
  private final Consumer<Census> listener;
  private final ExecutorService reader = Executors.newSingleThreadExecutor();
  private volatile Reading latest;
  private CompletableFuture<Void> refresh = completedFuture(null);

  /** {@code listener} hears of each later census before anyone else, on the reader's thread. */
  Tally(Auditor auditor, Consumer<Census> listener) {
    this.listener = listener;
    this.auditor = auditor;
    this.latest = new Reading(auditor.census(), 1, System.nanoTime());
  }

  /** Returns at once, and starts another reading if this one is old. A failure shows as age. */
  Reading latest() {
    if (latest.age().compareTo(FRESH_FOR) > 0) {
      refresh();
    }
    return latest;
  }

  /** A census that begins after this call, and so shows every trade that has been answered. */
  synchronized CompletableFuture<Census> next() {
    return refresh
        .exceptionally(failure -> null)
        .thenCompose(earlier -> refresh())
        .thenApply(done -> latest.census());
  }

  private synchronized CompletableFuture<Void> refresh() {
    if (refresh.isDone()) {
      refresh = CompletableFuture.runAsync(this::read, reader);
    }
    return refresh;
  }

  private void read() {
    Reading reading = new Reading(auditor.census(), latest.number + 1, System.nanoTime());
    listener.accept(reading.census());
    latest = reading;
  }

  @Override
  public void close() {
    reader.shutdownNow();
    auditor.close();
  }
}
