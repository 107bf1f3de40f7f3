package dev.escrow.internal.runtime;

import dev.escrow.Scheduler;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.BooleanSupplier;

/**
 * Hands tasks in order to an executor that may block, run them in place, or refuse them. A refused
 * task is offered again, and the others wait behind it. Thread-safe.
 */
final class Dispatcher implements Executor {
  private static final Duration RETRY = Duration.ofMillis(20);

  private final Scheduler scheduler;
  private final Executor target;
  private final BooleanSupplier closed;
  private final BoundedExecutor lane;
  private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
  private final Runnable handOver = this::handOver;
  private volatile boolean backingOff;

  Dispatcher(Scheduler scheduler, Executor target, BooleanSupplier closed) {
    this.scheduler = scheduler;
    this.target = target;
    this.closed = closed;
    this.lane = new BoundedExecutor(scheduler, 1);
  }

  @Override
  public void execute(Runnable task) {
    waiting.add(task);
    lane.execute(handOver);
  }

  private void handOver() {
    for (Runnable task; !backingOff && (task = waiting.peek()) != null; ) {
      try {
        target.execute(task);
        waiting.remove();
      } catch (RuntimeException | Error refusal) {
        if (closed.getAsBoolean()
            || (target instanceof ExecutorService service && service.isShutdown())) {
          waiting.remove().run();
        } else {
          backOff();
          return;
        }
      }
    }
  }

  private void backOff() {
    backingOff = true;
    try {
      scheduler.schedule(
          RETRY,
          () -> {
            backingOff = false;
            lane.execute(handOver);
          });
    } catch (OutOfMemoryError noTimer) {
      backingOff = false; // The next task prompts the next try.
    }
  }
}
