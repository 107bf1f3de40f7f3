package dev.escrow.testing;

import dev.escrow.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A clock that moves only when a test waits, and runs tasks on the waiting thread: by time, then in
 * the order given. A task may itself wait. Use it from one thread only.
 *
 * <p>An exception that escapes a task fails that wait and every later one with an {@link
 * AssertionError}, so no code in between can swallow it.
 */
public final class VirtualTime implements Scheduler {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration PATIENCE = Duration.ofHours(1);

  private final Queue<Runnable> ready = new ArrayDeque<>();
  private final Queue<Timer> timers = new PriorityQueue<>();
  private long nanos;
  private long timersSet;
  private @Nullable Throwable escaped;

  /** Nanoseconds since this clock was made. */
  @Override
  public long nanoTime() {
    return nanos;
  }

  @Override
  public Instant now() {
    return START.plusNanos(nanos);
  }

  @Override
  public void execute(Runnable task) {
    ready.add(task);
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    Timer timer = new Timer(nanos + Math.max(0, delay.toNanos()), timersSet++, task);
    timers.add(timer);
    return timer::cancel;
  }

  @Override
  public void beforeBlockingOn(Future<?> future) {
    runUntil(future::isDone);
  }

  /** Runs tasks until the future is done, then joins it. Escrow's own futures need only a join. */
  public <T> T await(CompletableFuture<T> future) {
    runUntil(future::isDone);
    return future.join();
  }

  /** Lets this much time pass. */
  public void advance(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("time cannot go back: " + duration);
    }
    runUntil(() -> false, duration);
  }

  /**
   * Runs tasks until the condition holds.
   *
   * @throws AssertionError if it does not within a virtual hour
   */
  public void runUntil(BooleanSupplier condition) {
    if (!runUntil(condition, PATIENCE)) {
      throw new AssertionError(
          "still waiting after an hour of virtual time: is a server paused, or a call held?");
    }
  }

  /** Runs tasks until the condition holds or the limit has passed, and says whether it holds. */
  public boolean runUntil(BooleanSupplier condition, Duration limit) {
    long deadline = nanos + limit.toNanos();
    while (true) {
      if (escaped != null) {
        throw new AssertionError("a task threw " + escaped, escaped);
      }
      if (condition.getAsBoolean()) {
        return true;
      }
      Runnable task = nextTask(deadline);
      if (task == null) {
        nanos = Math.max(nanos, deadline);
        return condition.getAsBoolean();
      }
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        escaped = escaped == null ? e : escaped;
      }
    }
  }

  private @Nullable Runnable nextTask(long deadline) {
    Runnable task = ready.poll();
    while (task == null) {
      Timer timer = timers.peek();
      if (timer == null || timer.due > deadline) {
        return null;
      }
      timers.remove();
      nanos = timer.due;
      task = timer.task;
    }
    return task;
  }

  private static final class Timer implements Comparable<Timer> {
    final long due;
    final long order;
    @Nullable Runnable task;

    Timer(long due, long order, Runnable task) {
      this.due = due;
      this.order = order;
      this.task = task;
    }

    void cancel() {
      task = null;
    }

    @Override
    public int compareTo(Timer other) {
      return due != other.due ? Long.compare(due, other.due) : Long.compare(order, other.order);
    }
  }
}
