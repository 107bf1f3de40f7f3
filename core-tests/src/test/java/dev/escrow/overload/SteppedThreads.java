package dev.escrow.overload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Real threads under a clock that only the test moves, for game code that really blocks. The clock
 * moves only while every task has finished or waits in {@link #blockOn}.
 */
final class SteppedThreads implements Scheduler, AutoCloseable {
  private static final Duration REAL_PATIENCE = ofSeconds(20);
  private static final Duration STEP = ofMillis(100);

  private final ExecutorService pool = Executors.newCachedThreadPool(daemons("pool"));
  private final ExecutorService gameThread = Executors.newSingleThreadExecutor(daemons("game"));
  private final NavigableSet<Timer> timers =
      new TreeSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::order));
  private final List<CompletableFuture<?>> awaited = new ArrayList<>();
  private final Load poolLoad = new Load();
  private final Load gameLoad = new Load();
  private volatile Thread game;
  private volatile long nanos;
  private long timersSet;

  private record Timer(long due, long order, Runnable task) {}

  private static final class Load {
    int unfinished;
    int blocked;
  }

  @Override
  public long nanoTime() {
    return nanos;
  }

  @Override
  public Instant now() {
    return Instant.parse("2030-01-01T00:00:00Z").plusNanos(nanos);
  }

  @Override
  public void execute(Runnable task) {
    submit(pool, poolLoad, task);
  }

  @Override
  public synchronized Runnable schedule(Duration delay, Runnable task) {
    Timer timer = new Timer(nanos + Math.max(0, delay.toNanos()), timersSet++, task);
    timers.add(timer);
    return () -> change(() -> timers.remove(timer));
  }

  /** Runs a task on the game's one thread. */
  void onGameThread(Runnable task) {
    submit(
        gameThread,
        gameLoad,
        () -> {
          game = Thread.currentThread();
          task.run();
        });
  }

  /** Joins the future from a task, and lets the clock move meanwhile. */
  void blockOn(CompletableFuture<?> future) {
    Load load = Thread.currentThread().equals(game) ? gameLoad : poolLoad;
    // Whoever completes the future counts this thread as running, so the clock cannot slip past.
    CompletableFuture<?> woken = future.whenComplete((v, e) -> change(() -> load.blocked--));
    change(
        () -> {
          load.blocked++;
          awaited.add(future);
        });
    woken.join();
  }

  /** Lets this much time pass. */
  synchronized void advance(Duration duration) {
    long end = nanos + duration.toNanos();
    awaitRest();
    while (!timers.isEmpty() && timers.first().due() <= end) {
      Timer timer = timers.pollFirst();
      nanos = timer.due();
      execute(timer.task());
      awaitRest();
    }
    nanos = end;
  }

  /** Lets time pass until the condition holds, and says whether it did within the limit. */
  boolean within(Duration limit, BooleanSupplier condition) {
    advance(Duration.ZERO);
    for (long step = 0; step < limit.dividedBy(STEP) && !condition.getAsBoolean(); step++) {
      advance(STEP);
    }
    return condition.getAsBoolean();
  }

  /** The future's result, which must come within five seconds on this clock. */
  <T> T await(CompletableFuture<T> future) {
    assertThat(within(ofSeconds(5), future::isDone)).as("the call ends in 5 s").isTrue();
    return future.join();
  }

  /** Frees every blocked task, and ends the threads. */
  @Override
  public synchronized void close() {
    List.copyOf(awaited).forEach(future -> future.complete(null));
    awaitRest();
    pool.shutdown();
    gameThread.shutdown();
  }

  private void submit(Executor threads, Load load, Runnable task) {
    change(() -> load.unfinished++);
    threads.execute(
        () -> {
          try {
            task.run();
          } finally {
            change(() -> load.unfinished--);
          }
        });
  }

  private synchronized void change(Runnable change) {
    change.run();
    notifyAll();
  }

  private synchronized void awaitRest() {
    long deadline = System.nanoTime() + REAL_PATIENCE.toNanos();
    while (poolLoad.unfinished > poolLoad.blocked
        || (gameLoad.unfinished > 0 && gameLoad.blocked <= 0)) {
      long left = deadline - System.nanoTime();
      assertThat(left).as("nanoseconds left for the threads to come to rest").isPositive();
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new AssertionError("the test timed out", e);
      }
    }
  }

  private static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
