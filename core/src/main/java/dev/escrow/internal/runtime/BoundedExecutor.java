package dev.escrow.internal.runtime;

import java.util.LinkedList;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts tasks in order on another executor, a bounded number at a time. Thread-safe. */
public final class BoundedExecutor implements Executor {
  private final Executor threads;
  private final Consumer<Runnable> runner;
  private final Runnable drain = this::drain;

  @SuppressWarnings("JdkObsolete") // An ArrayDeque that fails to grow loses all its elements.
  private final Queue<Runnable> tasks = new LinkedList<>();

  private int width;
  private int runners;
  private long started;
  private @Nullable Thread latestRunner;

  public BoundedExecutor(Executor threads, int width) {
    this(threads, width, Runnable::run);
  }

  /** Runs each task through {@code runner}. */
  BoundedExecutor(Executor threads, int width, Consumer<Runnable> runner) {
    this.threads = threads;
    this.width = width;
    this.runner = runner;
  }

  @Override
  public void execute(Runnable task) {
    synchronized (this) {
      tasks.add(task);
      if (runners >= width) {
        return;
      }
      runners++;
    }
    startRunner();
  }

  /** How many tasks have not started. */
  public synchronized int backlog() {
    return tasks.size();
  }

  /** How many tasks have started, or -1 if none is running or waiting. */
  synchronized long progress() {
    return runners == 0 && tasks.isEmpty() ? -1 : started;
  }

  /** Changes how many tasks may run at once. */
  void resize(int newWidth) {
    synchronized (this) {
      width = newWidth;
    }
    for (int waiting = backlog(); waiting > 0 && claimRunner(); waiting--) {
      startRunner();
    }
  }

  /** Whether this thread is running one of the tasks. Meaningful only for a width of one. */
  synchronized boolean isRunningHere() {
    return Thread.currentThread().equals(latestRunner);
  }

  private synchronized boolean claimRunner() {
    if (runners >= width) {
      return false;
    }
    runners++;
    return true;
  }

  /** If this fails, the tasks stay queued and the next one to arrive starts them. */
  private void startRunner() {
    try {
      threads.execute(drain);
    } catch (RuntimeException | Error failure) {
      synchronized (this) {
        runners--;
      }
      throw failure;
    }
  }

  private void drain() {
    Runnable task = null;
    try {
      while ((task = next()) != null) {
        runner.accept(task);
      }
    } finally {
      if (task != null) {
        // It threw. This thread reports that, and another carries on.
        startRunner();
      }
    }
  }

  private synchronized @Nullable Runnable next() {
    Runnable task = runners > width ? null : tasks.poll();
    latestRunner = task == null ? null : Thread.currentThread();
    if (task == null) {
      runners--;
    } else {
      started++;
    }
    return task;
  }
}
