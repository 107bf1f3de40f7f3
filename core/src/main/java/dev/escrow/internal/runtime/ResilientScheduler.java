package dev.escrow.internal.runtime;

import dev.escrow.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Keeps each task that the scheduler beneath refuses, for want of a thread or of memory, and offers
 * it again. So the rest of core may assume that a task or a timer always starts. Thread-safe.
 */
final class ResilientScheduler implements Scheduler {
  private static final Duration SPARE_INTERVAL = Duration.ofSeconds(1);
  private static final Duration SPARE_DELAY = Duration.ofSeconds(6);

  private final Scheduler base;
  private final Consumer<Runnable> runner;
  private final Queue<Timer> refused = new ConcurrentLinkedQueue<>();
  private volatile long lastSpare;

  /** Timers run their tasks through {@code runner}. */
  ResilientScheduler(Scheduler base, Consumer<Runnable> runner) {
    this.base = base;
    this.runner = runner;
    this.lastSpare = base.nanoTime() - SPARE_INTERVAL.toNanos();
  }

  /** The scheduler beneath, if this is a wrapper. */
  static Scheduler unwrap(Scheduler scheduler) {
    return scheduler instanceof ResilientScheduler wrapper ? wrapper.base : scheduler;
  }

  @Override
  public long nanoTime() {
    return base.nanoTime();
  }

  @Override
  public Instant now() {
    return base.now();
  }

  @Override
  public void execute(Runnable task) {
    try {
      base.execute(task);
    } catch (RuntimeException | OutOfMemoryError refusal) {
      refused.add(new Timer(Duration.ZERO, task));
    }
    retryRefused();
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    Timer timer = new Timer(delay, task);
    timer.set(delay);
    retryRefused();
    setSpare();
    return timer::cancel;
  }

  @Override
  public void beforeBlockingOn(Future<?> future) {
    retryRefused();
    base.beforeBlockingOn(future);
  }

  private void retryRefused() {
    for (Timer timer; (timer = refused.poll()) != null; ) {
      if (!timer.cancelled && !timer.set(timer.remaining())) {
        return;
      }
    }
  }

  /**
   * While timers are refused, only one that was set earlier can prompt another try. The system's
   * timer thread does its own retrying.
   */
  private void setSpare() {
    if (!(base instanceof SystemScheduler) && nanoTime() - lastSpare >= SPARE_INTERVAL.toNanos()) {
      lastSpare = nanoTime();
      new Timer(SPARE_DELAY, () -> {}).set(SPARE_DELAY);
    }
  }

  private final class Timer implements Runnable {
    private final long madeAt = nanoTime();
    private final Duration delay;
    private final Runnable task;
    private volatile Runnable cancelBase = () -> {};
    private volatile boolean cancelled;

    Timer(Duration delay, Runnable task) {
      this.delay = delay;
      this.task = task;
    }

    Duration remaining() {
      Duration left = delay.minusNanos(nanoTime() - madeAt);
      return left.isNegative() ? Duration.ZERO : left;
    }

    boolean set(Duration wait) {
      try {
        cancelBase = base.schedule(wait, this);
        return true;
      } catch (RuntimeException | OutOfMemoryError refusal) {
        refused.add(this);
        return false;
      }
    }

    void cancel() {
      cancelled = true;
      cancelBase.run();
    }

    @Override
    public void run() {
      if (!cancelled) {
        runner.accept(task);
      }
      retryRefused();
    }
  }
}
