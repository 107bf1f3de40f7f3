package dev.escrow.internal.client;

import dev.escrow.Metrics;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.text.Redaction;
import dev.escrow.storage.StorageException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes measurements to the game's listener, and remembers whether storage has been failing. */
public final class Monitor {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final int WINDOW = 8;

  /** A game that pauses may make no call that could clear a failure, so failures also age out. */
  private static final Duration MEMORY = Duration.ofSeconds(10);

  /** Saves count as failing once no head has been written for this long after a failure. */
  private static final Duration SAVES_FAIL_AFTER = Duration.ofSeconds(3);

  /** Longer than the pause between the tries of an autosave that keeps failing. */
  private static final Duration SAVES_MEMORY = Duration.ofSeconds(20);

  /** A broken listener would otherwise fill the log with a stack trace per storage call. */
  private static final Duration QUIET = Duration.ofMinutes(1);

  private record Trouble(String problem, long at) {}

  private final EventLoop loop;
  private final Metrics metrics;
  private final AtomicLong nextComplaint;
  private int recentFailures;

  private volatile @Nullable Trouble trouble;
  private volatile @Nullable Trouble failedSave;
  private volatile long savesFailingSince;

  /** One refused check of the table stops every load, however few calls have failed. */
  private volatile @Nullable Trouble unfitTable;

  public Monitor(EventLoop loop, Metrics metrics) {
    this.loop = loop;
    this.metrics = metrics;
    this.nextComplaint = new AtomicLong(loop.now());
  }

  /** Reports a measurement. Any thread. */
  public void report(Consumer<Metrics> measurement) {
    try {
      measurement.accept(metrics);
    } catch (Throwable failure) {
      long now = loop.now();
      long next = nextComplaint.get();
      if (now - next >= 0 && nextComplaint.compareAndSet(next, now + QUIET.toNanos())) {
        LOG.error(
            "The metrics listener threw; this is logged once a minute", Redaction.forLog(failure));
      }
    }
  }

  /**
   * The latest failure, if most recent calls failed, no save gets through, or the table was
   * refused. Any thread.
   */
  public Optional<String> storageProblem() {
    return recent(unfitTable, MEMORY)
        .or(() -> recent(trouble, MEMORY))
        .or(
            () ->
                recent(failedSave, SAVES_MEMORY)
                    .filter(any -> loop.since(savesFailingSince).compareTo(SAVES_FAIL_AFTER) >= 0));
  }

  private Optional<String> recent(@Nullable Trouble known, Duration memory) {
    return Optional.ofNullable(known)
        .filter(latest -> loop.since(latest.at).compareTo(memory) < 0)
        .map(Trouble::problem);
  }

  void storageCalled(StorageCall<?> call, Duration latency, @Nullable StorageException failure) {
    String action = call.action();
    if (call.writes() && call.key().sort().equals(Address.HEAD)) {
      if (failure != null && recent(failedSave, SAVES_MEMORY).isEmpty()) {
        savesFailingSince = loop.now();
      }
      failedSave = failure == null ? null : troubleOf(action, failure);
    }
    recentFailures = (recentFailures << 1 | (failure == null ? 0 : 1)) & ((1 << WINDOW) - 1);
    if (Integer.bitCount(recentFailures) <= WINDOW / 2) {
      trouble = null;
    } else if (failure != null) {

      trouble = troubleOf(action, failure);
    }
    if (action.equals(StorageCall.VERIFY)) {
      unfitTable =
          failure == null || failure.kind() == StorageException.Kind.RETRY
              ? null
              : troubleOf(action, failure);
    }
    report(metrics -> metrics.storageCalled(action, latency, failure == null));
  }

  private Trouble troubleOf(String action, StorageException failure) {
    return new Trouble(action + " failed: " + failure.getMessage(), loop.now());
  }
}
