package dev.escrow.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.Scheduler;
import dev.escrow.Timings;
import dev.escrow.internal.admin.Operator;
import dev.escrow.internal.async.Dice;
import dev.escrow.internal.async.Loop;
import dev.escrow.internal.payload.CompressionCheck;
import dev.escrow.storage.Storage;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Settings for an {@link Admin}. All are optional. Not thread-safe. */
public final class AdminBuilder {
  private final Storage storage;
  private Timings timings = Timings.defaults();
  private LongConsumer progress = items -> {};
  private @Nullable Scheduler scheduler;
  private @Nullable RandomGenerator random;

  AdminBuilder(Storage storage) {
    this.storage = requireNonNull(storage, "storage");
  }

  /** The retry budget, the wait limit, and the presence settings, which should be the servers'. */
  public AdminBuilder timings(Timings timings) {
    this.timings = requireNonNull(timings, "timings");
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
   * @throws IllegalStateException with the remedy, if compression does not work in this process
   */
  public Admin build() {
    CompressionCheck.run();
    return new Operator(storage, new Loop(scheduler), new Dice(random), timings, progress);
  }
}
