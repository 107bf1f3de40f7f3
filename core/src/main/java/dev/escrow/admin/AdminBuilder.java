package dev.escrow.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.Scheduler;
import dev.escrow.Timings;
import dev.escrow.internal.admin.Operator;
import dev.escrow.internal.admin.OperatorSettings;
import dev.escrow.internal.codec.json.JacksonVersion;
import dev.escrow.internal.compression.CompressionCheck;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.runtime.SystemScheduler;
import dev.escrow.storage.Storage;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Settings for an {@link Admin}. All are optional. Not thread-safe. */
public final class AdminBuilder {
  /** A third of what one DynamoDB partition can serve, since a scan reads one at a time. */
  public static final int DEFAULT_SCAN_RATE = 1_000;

  private final Storage storage;
  private int scanRate = DEFAULT_SCAN_RATE;
  private Timings timings = Timings.defaults();
  private LongConsumer progress = items -> {};
  private @Nullable Scheduler scheduler;
  private @Nullable RandomGenerator random;

  AdminBuilder(Storage storage) {
    this.storage = requireNonNull(storage, "storage");
  }

  /**
   * The retry budget, the wait limit and the presence settings. A server is judged by its own
   * {@code deadAfter}; this one applies only to servers of release 0.1.0, whose beats do not give
   * theirs.
   */
  public AdminBuilder timings(Timings timings) {
    this.timings = requireNonNull(timings, "timings");
    return this;
  }

  /**
   * The most that one call's scans may cost, in read units of 4 KiB a second. Each request that the
   * call makes about what it finds counts as one more unit. The default is {@link
   * #DEFAULT_SCAN_RATE}.
   */
  public AdminBuilder scanRate(int unitsPerSecond) {
    if (unitsPerSecond < 1) {
      throw new IllegalArgumentException("the scan rate must be at least 1: " + unitsPerSecond);
    }
    this.scanRate = unitsPerSecond;
    return this;
  }

  /** Hears, after each page of a scan, how many items the call has scanned so far. */
  public AdminBuilder onProgress(LongConsumer listener) {
    this.progress = requireNonNull(listener, "listener");
    return this;
  }

  /** Replaces the clock and the threads, as tests in virtual time do. */
  public AdminBuilder scheduler(Scheduler scheduler) {
    this.scheduler = requireNonNull(scheduler, "scheduler");
    return this;
  }

  /** Replaces the source of tokens and jitter. It must not share a seed with a server. */
  public AdminBuilder random(RandomGenerator random) {
    this.random = requireNonNull(random, "random");
    return this;
  }

  /**
   * Builds the operator, and sends nothing.
   *
   * @throws IllegalStateException with the remedy, if Jackson is too old or compression fails
   */
  public Admin build() {
    JacksonVersion.requireSupported();
    CompressionCheck.run();
    Scheduler clock = scheduler == null ? new SystemScheduler() : scheduler;
    return new Operator(
        new OperatorSettings(
            storage, clock, new RandomSource(random), timings, scanRate, progress));
  }
}
