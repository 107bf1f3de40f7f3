package dev.escrow.internal.runtime;

import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Hands tasks to an executor when they are due, and tries again until it takes them. The JDK's
 * timer allocates while it waits, so a full heap ends its thread. Thread-safe.
 */
final class TimerThread {
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(SystemScheduler.IDLE_SECONDS);

  private record Timer(long due, long order, Runnable task) {}

  private final ThreadFactory factory;
  private final Executor executor;
  private final long origin = System.nanoTime();
  private final NavigableSet<Timer> timers =
      new TreeSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::order));
  private long timersSet;
  private long wakesAt;
  private boolean running;

  TimerThread(ThreadFactory factory, Executor executor) {
    this.factory = factory;
    this.executor = executor;
  }

  /** Sets no timer if it throws. Running the result cancels the task. */
  synchronized Runnable schedule(Duration delay, Runnable task) {
    long nanos = Math.min(TimeUnit.NANOSECONDS.convert(delay), Long.MAX_VALUE / 2);
    Timer timer = new Timer(now() + nanos, timersSet++, task);
    Runnable cancel = () -> remove(timer);
    if (!running) {
      factory.newThread(this::run).start();
      running = true;
    }
    timers.add(timer);
    if (timer.due < wakesAt) {
      notifyAll();
    }
    return cancel;
  }

  private synchronized void remove(Timer timer) {
    timers.remove(timer);
  }

  private synchronized void run() {
    long lastBusy = now();
    while (!timers.isEmpty() || now() - lastBusy < IDLE_NANOS) {
      long pause = IDLE_NANOS;
      if (!timers.isEmpty()) {
        lastBusy = now();
        pause = Math.min(pause, startIfDue(timers.first()));
      }
      wakesAt = now() + pause;
      try {
        TimeUnit.NANOSECONDS.timedWait(this, pause);
      } catch (InterruptedException | OutOfMemoryError ignored) {
        // Nothing may end this thread while timers are set.
      }
    }
    running = false;
  }

  /** Returns how long to wait before looking again. */
  private long startIfDue(Timer timer) {
    long left = timer.due - now();
    if (left <= 0) {
      try {
        executor.execute(timer.task);
      } catch (RuntimeException | Error noThread) {
        return RETRY_NANOS;
      }
      timers.remove(timer);
    }
    return left;
  }

  private long now() {
    return System.nanoTime() - origin;
  }
}
