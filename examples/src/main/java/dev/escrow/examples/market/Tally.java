package dev.escrow.examples.market;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.examples.audit.Auditor;
import dev.escrow.examples.audit.Census;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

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
  private final ExecutorService reader = Executors.newSingleThreadExecutor();
  private volatile Reading latest;
  private CompletableFuture<Void> refresh = completedFuture(null);

  Tally(Auditor auditor) {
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

  /** Blocks for the reading that is under way, or for a new one. */
  Reading next() {
    refresh().join();
    return latest;
  }

  private synchronized CompletableFuture<Void> refresh() {
    if (refresh.isDone()) {
      refresh =
          CompletableFuture.runAsync(
              () -> latest = new Reading(auditor.census(), latest.number + 1, System.nanoTime()),
              reader);
    }
    return refresh;
  }

  @Override
  public void close() {
    reader.shutdownNow();
    auditor.close();
  }
}
