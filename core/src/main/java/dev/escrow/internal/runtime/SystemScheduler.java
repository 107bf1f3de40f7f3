package dev.escrow.internal.runtime;

import dev.escrow.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Real time, and daemon threads that end by themselves once idle. Lanes bound their number. */
public final class SystemScheduler implements Scheduler {
  static final long IDLE_SECONDS = 2;

  private final Executor threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          daemons("escrow"));
  private final TimerThread timer = new TimerThread(daemons("escrow-timer"), threads);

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
    threads.execute(task);
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    return timer.schedule(delay, task);
  }

  /** A pool that adds a thread whenever one of its own blocks in a {@code join}. */
  static Executor callbackPool() {
    return new ForkJoinPool(
        Math.max(4, Runtime.getRuntime().availableProcessors()),
        pool -> {
          var thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
          thread.setName("escrow-callback");
          return thread;
        },
        null,
        true,
        0,
        Short.MAX_VALUE,
        1,
        pool -> true,
        IDLE_SECONDS,
        TimeUnit.SECONDS);
  }

  private static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
