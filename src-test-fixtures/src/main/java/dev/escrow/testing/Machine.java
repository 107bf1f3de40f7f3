package dev.escrow.testing;

import dev.escrow.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** One server's share of the world's time. All that the server does passes {@link #run}. */
final class Machine implements Scheduler {
  private final Scheduler world;
  private final long bootNanos;
  private final CompletableFuture<Void> death = new CompletableFuture<>();
  private final List<Runnable> frozen = new ArrayList<>();
  private volatile boolean paused;
  private volatile Duration skew = Duration.ZERO;
  private volatile Supplier<Duration> lag = () -> Duration.ZERO;

  /** {@code bootNanos} offsets the monotonic clock, which no two machines share. */
  Machine(Scheduler world, long bootNanos) {
    this.world = world;
    this.bootNanos = bootNanos;
  }

  Scheduler world() {
    return world;
  }

  @Override
  public long nanoTime() {
    return world.nanoTime() + bootNanos;
  }

  @Override
  public Instant now() {
    return world.now().plus(skew);
  }

  @Override
  public void execute(Runnable task) {
    Duration delay = lag.get();
    if (delay.isZero()) {
      world.execute(() -> run(task));
    } else {
      schedule(delay, task);
    }
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    return world.schedule(delay, () -> run(task));
  }

  @Override
  public void beforeBlockingOn(Future<?> future) {
    if (world instanceof VirtualTime time) {
      time.runUntil(() -> future.isDone() || isDead());
    }
    if (isDead() && !future.isDone()) {
      throw new IllegalStateException("the server was killed, so this future will never complete");
    }
  }

  /** Runs the task now, once the machine resumes, or never. */
  void run(Runnable task) {
    if (!isDead() && !(paused && freeze(task))) {
      task.run();
    }
  }

  private synchronized boolean freeze(Runnable task) {
    return paused && frozen.add(task);
  }

  void pause() {
    paused = true;
  }

  synchronized void resume() {
    paused = false;
    frozen.forEach(this::execute);
    frozen.clear();
  }

  void skew(Duration ahead) {
    skew = ahead;
  }

  void lag(Supplier<Duration> delays) {
    lag = delays;
  }

  void kill() {
    death.complete(null);
  }

  boolean isDead() {
    return death.isDone();
  }

  CompletableFuture<Void> death() {
    return death.copy();
  }
}
