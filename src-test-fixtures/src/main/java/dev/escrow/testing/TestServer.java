package dev.escrow.testing;

import dev.escrow.Escrow;
import dev.escrow.EscrowBuilder;
import dev.escrow.Scheduler;
import dev.escrow.internal.runtime.SystemScheduler;
import dev.escrow.storage.Storage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * An Escrow server that can be killed, paused, and cut off from storage. One in a {@link
 * TestCluster} belongs to the test's thread; one in real time is thread-safe.
 */
public final class TestServer implements AutoCloseable {
  private final Machine machine;
  private final FaultyStorage storage;
  private final Escrow escrow;

  TestServer(FaultyStorage storage, Machine machine, Consumer<EscrowBuilder> settings) {
    this.machine = machine;
    this.storage = storage;
    EscrowBuilder builder = Escrow.on(storage).scheduler(machine);
    settings.accept(builder);
    this.escrow = builder.build();
  }

  /** Starts a server on real threads and clocks, over any storage. */
  public static TestServer inRealTime(Storage storage, Consumer<EscrowBuilder> settings) {
    Machine machine = new Machine(new SystemScheduler(), 0);
    return new TestServer(new FaultyStorage(storage, machine), machine, settings);
  }

  /** The server itself. */
  public Escrow escrow() {
    return escrow;
  }

  /** Its connection to storage. */
  public FaultyStorage storage() {
    return storage;
  }

  /** Its clocks and threads, for game code that should stop when the server does. */
  public Scheduler scheduler() {
    return machine;
  }

  /**
   * Stops it for good, as {@code kill -9} does: it saves nothing and keeps its locks, and requests
   * already sent still arrive. Its unfinished futures never complete. Joining one throws, but in
   * real time a thread that is already waiting stays so: wait on {@link #killed()} as well.
   */
  public void kill() {
    machine.kill();
  }

  /** Whether it has been killed, by {@link #kill()} or by a fault. */
  public boolean isKilled() {
    return machine.isDead();
  }

  /** Completes when it is killed. */
  public CompletableFuture<Void> killed() {
    return machine.death();
  }

  /** Freezes it, as a long garbage collection does. Its clocks run on; timers and replies wait. */
  public void pause() {
    machine.pause();
  }

  /** Ends a pause. */
  public void resume() {
    machine.resume();
  }

  /** Sets how far its wall clock is ahead of the true time, or behind if negative. */
  public void skewClock(Duration ahead) {
    machine.skew(ahead);
  }

  /** Makes each task of its threads start this much later, so that tasks overtake each other. */
  public void slowThreads(Supplier<Duration> delays) {
    machine.lag(delays);
  }

  /** Resumes it and calls {@link Escrow#close()}. On a killed server it returns at once. */
  @Override
  public void close() {
    if (!isKilled()) {
      resume();
      escrow.close();
    }
  }
}
