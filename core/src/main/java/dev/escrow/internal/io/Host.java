package dev.escrow.internal.io;

import dev.escrow.Metrics;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.async.Callbacks;
import dev.escrow.internal.async.Dice;
import dev.escrow.internal.async.InFlight;
import dev.escrow.internal.async.Loop;
import dev.escrow.storage.Storage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What every part of one server shares: its loop, chance, storage, callbacks and timings. */
public final class Host {
  /** How far closing has come, which decides whether a failed call is sent again. */
  enum Phase {
    OPEN,
    CLOSING,
    CLOSED
  }

  private final Loop loop;
  private final Dice dice;
  private final Callbacks callbacks;
  private final Timings timings;
  private final Meter meter;
  private final Gate gate;
  private final InFlight inFlight;
  private final int itemLimit;
  private Phase phase = Phase.OPEN;

  /** Any thread, as are the accessors. */
  public Host(
      Storage storage,
      Loop loop,
      Dice dice,
      @Nullable Executor callbackExecutor,
      Timings timings,
      Metrics metrics,
      int maxConcurrentRequests) {
    this.loop = loop;
    this.dice = dice;
    this.callbacks = new Callbacks(loop.scheduler(), callbackExecutor);
    this.timings = timings;
    this.meter = new Meter(loop, metrics);
    this.gate = new Gate(storage, loop, meter, maxConcurrentRequests);
    this.inFlight = new InFlight(loop);
    this.itemLimit = storage.itemLimit();
  }

  public Loop loop() {
    return loop;
  }

  public Dice dice() {
    return dice;
  }

  public Callbacks callbacks() {
    return callbacks;
  }

  public Timings timings() {
    return timings;
  }

  public Meter meter() {
    return meter;
  }

  public Gate gate() {
    return gate;
  }

  public InFlight inFlight() {
    return inFlight;
  }

  public int itemLimit() {
    return itemLimit;
  }

  /** A sender with the server's own retry budget, whose failures name the subject. */
  public Sender sender(@Nullable ProfileId subject) {
    return sender(subject, timings);
  }

  /** A sender with one call's retry budget. */
  public Sender sender(@Nullable ProfileId subject, Timings budget) {
    return new Sender(this, subject, budget, null);
  }

  /** Runs one of the game's calls on the loop, and returns the game's future. Any thread. */
  public <R> CompletableFuture<R> serve(String call, Supplier<CompletableFuture<R>> operation) {
    callbacks.requireOutsideFunction(call);
    return callbacks.deliver(loop.submit(() -> inFlight.track(operation.get())));
  }

  /** From now on nobody insists on a call that fails for good, so closing does not wait for it. */
  public void beginClosing() {
    phase = Phase.CLOSING;
  }

  /** Fails every call, now and from now on. */
  public void stop() {
    phase = Phase.CLOSED;
    gate.stop();
    loop.stop();
  }

  Phase phase() {
    return phase;
  }
}
