package dev.escrow.internal.runtime;

import dev.escrow.Scheduler;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The serial executor that owns a server's protocol state, with its timers and workers. */
public final class EventLoop implements Executor {
  /** Under an injected scheduler the machine must not matter, or a seed would not replay. */
  private static final int MIN_WORKERS = 4;

  /** The most requests that follow each other in one cleanup. */
  private static final int LONGEST_CLEANUP = 4;

  private static final Duration STALL_LIMIT = Duration.ofSeconds(10);

  private final Scheduler scheduler;
  private final HeapGuard heap;
  private final OpenTurns turns;
  private final int workerCount;
  private final BoundedExecutor serial;
  private final BoundedExecutor workers;
  private final BoundedExecutor senders;
  private final Set<Runnable> sleepers = new LinkedHashSet<>();
  private final CompletableFuture<Void> idle = new CompletableFuture<>();
  private final Set<CompletableFuture<?>> cleanups = new LinkedHashSet<>();
  private boolean awaitsIdle;
  private int tracked;
  private boolean stopped;

  // This object's monitor guards these two.
  private long progressSeen = -1;
  private long progressSeenAt;

  /** Runs on real time and threads if the scheduler is null. Any thread. */
  public EventLoop(@Nullable Scheduler injected) {
    Scheduler base = injected == null ? new SystemScheduler() : ResilientScheduler.unwrap(injected);
    boolean real = base instanceof SystemScheduler;
    int cores = real ? Runtime.getRuntime().availableProcessors() : MIN_WORKERS;
    this.heap = new HeapGuard(real);
    this.scheduler = new ResilientScheduler(base, heap::run);
    this.turns = new OpenTurns(heap::shortages, base::nanoTime);
    this.workerCount = Math.max(MIN_WORKERS, cores);
    this.serial = new BoundedExecutor(scheduler, 1, heap::run);
    this.workers = new BoundedExecutor(scheduler, workerCount, heap::run);
    this.senders = new BoundedExecutor(scheduler, cores, heap::run);
  }

  /**
   * Why this loop cannot be trusted to do its work, if it cannot. A stall shows only to a caller
   * that keeps asking, as the heartbeat does. Any thread.
   */
  public synchronized Optional<String> problem() {
    if (heap.isTorn() || turns.anyStranded()) {
      return Optional.of("memory ran out in the middle of Escrow's work; restart this server");
    }
    long progress = serial.progress();
    if (progress < 0 || progress != progressSeen) {
      progressSeen = progress;
      progressSeenAt = now();
    }
    return since(progressSeenAt).compareTo(STALL_LIMIT) < 0
        ? Optional.empty()
        : Optional.of("Escrow's own thread is stuck, or cannot start");
  }

  /** For a step that memory ran out before queueing, and that something may wait for forever. */
  void noteLostStep() {
    heap.tear();
  }

  OpenTurns turns() {
    return turns;
  }

  int workerCount() {
    return workerCount;
  }

  /** The clock and threads beneath the loop. Any thread. */
  public Scheduler scheduler() {
    return scheduler;
  }

  /** Where storage calls start, since signing a request takes a while. Any thread. */
  public Executor senders() {
    return senders;
  }

  /** Whether this thread is the loop's. Code that owns protocol state asserts it. */
  public boolean isCurrent() {
    return serial.isRunningHere();
  }

  /** Runs a task on the loop. Any thread. */
  @Override
  public void execute(Runnable task) {
    try {
      serial.execute(task);
    } catch (OutOfMemoryError lost) {
      noteLostStep();
      throw lost;
    }
  }

  /** Starts an operation on the loop. Any thread. */
  public <R> CompletableFuture<R> submit(Supplier<CompletableFuture<R>> operation) {
    return CompletableFuture.supplyAsync(operation, this).thenCompose(Function.identity());
  }

  /** Computes on a worker, and continues on the loop. Any thread. */
  public <R> CompletableFuture<R> work(Supplier<R> task) {
    return adopt(CompletableFuture.supplyAsync(task, workers));
  }

  /** As {@link #work}, on other threads. */
  <R> CompletableFuture<R> workOn(Executor threads, Supplier<R> task) {
    return adopt(CompletableFuture.supplyAsync(task, job -> threads.execute(() -> heap.run(job))));
  }

  /** As {@link #work}, without a result. */
  public CompletableFuture<Void> perform(Runnable task) {
    return adopt(CompletableFuture.runAsync(task, workers));
  }

  /** Continues on the loop after a stage that completes elsewhere. Any thread. */
  public <R> CompletableFuture<R> adopt(CompletionStage<R> stage) {
    CompletableFuture<R> adopted = new CompletableFuture<>();
    stage.whenComplete(
        (value, failure) -> {
          if (failure != null
              && heap.shortages() > 0
              && Futures.cause(failure) instanceof LinkageError) {
            heap.tear(); // A class that ran out of memory as it initialised never works again.
          }
          try {
            execute(() -> Futures.complete(adopted, value, failure));
          } catch (OutOfMemoryError lost) {
            noteLostStep();
          }
        });
    return adopted;
  }

  /** A reading of the monotonic clock. Any thread. */
  public long now() {
    return scheduler.nanoTime();
  }

  /** The time since a reading of {@link #now()}. Any thread. */
  public Duration since(long start) {
    return Duration.ofNanos(now() - start);
  }

  /** Runs a task on the loop after a delay, unless the result is run first. Any thread. */
  public Runnable after(Duration delay, Runnable task) {
    return scheduler.schedule(delay, () -> execute(task));
  }

  /** Completes after the delay, or as soon as the loop is stopped. */
  public CompletableFuture<Void> sleep(Duration delay) {
    assert isCurrent();
    CompletableFuture<Void> woken = new CompletableFuture<>();
    Runnable wake = () -> woken.complete(null);
    Runnable cancel = after(stopped ? Duration.ZERO : delay, wake);
    sleepers.add(wake);
    return woken.whenComplete(
        (ignored, failure) -> {
          sleepers.remove(wake);
          cancel.run();
        });
  }

  /** The future's result, or the given failure if the limit passes first. */
  public <R> CompletableFuture<R> within(
      Duration limit, CompletableFuture<R> future, Supplier<? extends Throwable> late) {
    if (future.isDone()) {
      return future;
    }
    CompletableFuture<R> limited = future.copy();
    Runnable cancel = after(limit, () -> limited.completeExceptionally(late.get()));
    future.whenComplete((value, failure) -> cancel.run());
    return limited;
  }

  /** Completes when the future does, however it does, or when the limit passes. */
  public CompletableFuture<Void> awaitAtMost(Duration limit, CompletableFuture<?> future) {
    return Futures.ended(within(limit, future, TimeoutException::new));
  }

  /** Makes {@link #idle} wait for this future, and returns it. */
  public <R> CompletableFuture<R> track(CompletableFuture<R> future) {
    assert isCurrent();
    tracked++;
    future.whenComplete((value, failure) -> checkIdle(--tracked));
    return future;
  }

  /** As {@link #track}, for a request that a call leaves behind, such as a deletion. */
  @SuppressWarnings(
      "CollectionUndefinedEquality") // Identity is what is meant, and the order must replay.
  public <R> CompletableFuture<R> trackCleanup(CompletableFuture<R> future) {
    cleanups.add(future);
    future.whenComplete((value, failure) -> cleanups.remove(future));
    return track(future);
  }

  /**
   * Completes when the present cleanups and their sequels have. Other calls cannot put that off for
   * long.
   */
  public CompletableFuture<Void> cleanedUp() {
    return cleanedUp(LONGEST_CLEANUP);
  }

  private CompletableFuture<Void> cleanedUp(int rounds) {
    return submit(
        () ->
            cleanups.isEmpty() || rounds == 0
                ? Futures.done()
                : Futures.forAll(List.copyOf(cleanups), Futures::ended)
                    .thenCompose(ended -> cleanedUp(rounds - 1)));
  }

  /** Completes the first time from now that no tracked work is running. */
  public CompletableFuture<Void> idle() {
    awaitsIdle = true;
    checkIdle(tracked);
    return idle;
  }

  /** Looks again on a later turn, since work that ends often starts its sequel in the same task. */
  private void checkIdle(int running) {
    assert isCurrent();
    if (awaitsIdle && running == 0) {
      execute(
          () -> {
            if (tracked == 0) {
              idle.complete(null);
            }
          });
    }
  }

  /** Ends every sleep, so that whoever waits to retry learns that the server has closed. */
  public void stop() {
    stopped = true;
    List.copyOf(sleepers).forEach(Runnable::run);
  }
}
