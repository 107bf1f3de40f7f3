package dev.escrow.overload;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Scheduler;
import dev.escrow.testing.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Virtual time in a process that can run out of memory or threads. As on a real thread, an injected
 * failure that escapes a task ends only that task.
 */
final class FailingScheduler implements Scheduler {
  private final VirtualTime time;
  private Predicate<Method> fails = method -> false;

  private boolean failsNextReading;

  enum Method {
    EXECUTE,
    SCHEDULE,
    BOTH;

    boolean covers(Method called) {
      return this == BOTH || this == called;
    }
  }

  /** Marks what a test throws on purpose. */
  interface Injected {}

  static final class NoMemory extends OutOfMemoryError implements Injected {
    private static final long serialVersionUID = 1;
  }

  FailingScheduler(VirtualTime time) {
    this.time = time;
  }

  void failFor(Duration duration, Method method) {
    long end = time.nanoTime() + duration.toNanos();
    fails = called -> method.covers(called) && time.nanoTime() < end;
  }

  /** Fails one call, after sparing this many. The result says whether that has happened. */
  BooleanSupplier failOnce(int spared, Method method) {
    AtomicInteger calls = new AtomicInteger();
    fails = called -> method.covers(called) && calls.getAndIncrement() == spared;
    return () -> calls.get() > spared;
  }

  /** Fails the next reading of the clock, as any allocation may fail. */
  void failNextReading() {
    failsNextReading = true;
  }

  void recover() {
    fails = method -> false;
  }

  /** A call to Escrow that runs out of memory on the caller's thread counts as a failed one. */
  static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> call) {
    try {
      return call.get();
    } catch (NoMemory e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public long nanoTime() {
    if (failsNextReading) {
      failsNextReading = false;
      throw new NoMemory();
    }
    return time.nanoTime();
  }

  @Override
  public Instant now() {
    return time.now();
  }

  @Override
  public void execute(Runnable task) {
    failIfDue(Method.EXECUTE);
    time.execute(() -> runAsThread(task));
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    failIfDue(Method.SCHEDULE);
    return time.schedule(delay, () -> runAsThread(task));
  }

  @Override
  public void beforeBlockingOn(Future<?> future) {
    assertThat(time.runUntil(future::isDone, ofMinutes(2))).as("ends in two minutes").isTrue();
  }

  private void failIfDue(Method called) {
    if (fails.test(called)) {
      throw new NoMemory();
    }
  }

  private static void runAsThread(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      if (!(e instanceof Injected)) {
        throw e;
      }
    }
  }
}
