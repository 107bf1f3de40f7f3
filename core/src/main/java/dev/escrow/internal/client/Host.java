package dev.escrow.internal.client;

import dev.escrow.Metrics;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.runtime.WorkTracker;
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

  private final EventLoop loop;
  private final RandomSource random;
  private final Callbacks callbacks;
  private final Timings timings;
  private final Monitor monitor;
  private final RequestLimiter gate;
  private final WorkTracker inFlight;
  private final int itemLimit;
  private Phase phase = Phase.OPEN;

  /** Any thread, as are the accessors. */
  public Host(
      Storage storage,
      EventLoop loop,
      RandomSource random,
      @Nullable Executor callbackExecutor,
      Timings timings,
      Metrics metrics,
      int maxConcurrentRequests) {
    this.loop = loop;
    this.random = random;
    this.callbacks = new Callbacks(loop.scheduler(), callbackExecutor);
    this.timings = timings;
    this.monitor = new Monitor(loop, metrics);
    this.gate = new RequestLimiter(storage, loop, monitor, maxConcurrentRequests);
    this.inFlight = new WorkTracker(loop);
    this.itemLimit = storage.itemLimit();
  }

  public EventLoop loop() {
    return loop;
  }

  public RandomSource random() {
    return random;
  }

  public Callbacks callbacks() {
    return callbacks;
  }

  public Timings timings() {
    return timings;
  }

  public Monitor monitor() {
    return monitor;
  }

  public RequestLimiter gate() {
    return gate;
  }

  public WorkTracker inFlight() {
    return inFlight;
  }

  public int itemLimit() {
    return itemLimit;
  }

  /** A sender with the server's own retry budget, whose failures name the subject. */
  public StorageClient client(@Nullable ProfileId subject) {
    return client(subject, timings);
  }

  /** A sender with one call's retry budget. */
  public StorageClient client(@Nullable ProfileId subject, Timings budget) {
    return new StorageClient(this, subject, budget, null);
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
