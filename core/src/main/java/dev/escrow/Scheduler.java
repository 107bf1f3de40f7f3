package dev.escrow;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;

/** All the time and all the threads that Escrow uses. Implementations are thread-safe. */
public interface Scheduler extends Executor {
  /** A monotonic clock, as {@link System#nanoTime()}. Every timeout uses it. */
  long nanoTime();

  /**
   * The wall clock. It dates ledger entries, checkpoints and tombstones, and no timeout uses it.
   */
  Instant now();

  /** Runs the task soon, never within this call, and without waiting for a task that blocks. */
  @Override
  void execute(Runnable task);

  /** As {@link #execute}, after the delay. Running the result cancels the task. */
  Runnable schedule(Duration delay, Runnable task);

  /**
   * Is called before a thread blocks on one of Escrow's futures. A virtual clock runs its tasks
   * here until the future is done, so that {@code join()} works in tests.
   */
  default void beforeBlockingOn(Future<?> future) {}
}
