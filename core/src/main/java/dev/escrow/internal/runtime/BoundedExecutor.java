package dev.escrow.internal.runtime;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Starts tasks in order on another executor, a bounded number at a time. Thread-safe. */
public final class BoundedExecutor implements Executor {
  private final Executor threads;
  private final int width;
  private final Queue<Runnable> tasks = new ArrayDeque<>(2);
  private int runners;
  private @Nullable Thread latestRunner;

  public BoundedExecutor(Executor threads, int width) {
    this.threads = threads;
    this.width = width;
  }

  @Override
  public void execute(Runnable task) {
    synchronized (this) {
      tasks.add(task);
      if (runners == width) {
        return;
      }
      runners++;
    }
    threads.execute(this::drain);
  }

  /** How many tasks have not started. */
  public synchronized int backlog() {
    return tasks.size();
  }

  /** Whether this thread is running one of the tasks. Meaningful only for a width of one. */
  synchronized boolean isRunningHere() {
    return Thread.currentThread().equals(latestRunner);
  }

  private void drain() {
    Runnable task = null;
    try {
      while ((task = next()) != null) {
        task.run();
      }
    } finally {
      if (task != null) {
        // It threw. This thread reports that, and another carries on.
        threads.execute(this::drain);
      }
    }
  }

  private synchronized @Nullable Runnable next() {
    Runnable task = tasks.poll();
    latestRunner = task == null ? null : Thread.currentThread();
    if (task == null) {
      runners--;
    }
    return task;
  }
}
