package dev.escrow.testing;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escrow.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** The system's clocks, and daemon threads that end when idle, so that nothing needs closing. */
final class RealTime implements Scheduler {
  private final ScheduledThreadPoolExecutor timers =
      new ScheduledThreadPoolExecutor(1, RealTime::daemon);
  private final Executor workers =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 1, SECONDS, new SynchronousQueue<>(), RealTime::daemon);

  RealTime() {
    timers.setKeepAliveTime(1, SECONDS);
    timers.allowCoreThreadTimeOut(true);
    timers.setRemoveOnCancelPolicy(true);
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public void execute(Runnable task) {
    workers.execute(task);
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    Future<?> timer = timers.schedule(() -> execute(task), delay.toNanos(), NANOSECONDS);
    return () -> timer.cancel(false);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "test-server");
    thread.setDaemon(true);
    return thread;
  }
}
