package dev.escrow.internal.runtime;

import dev.escrow.Scheduler;
import dev.escrow.internal.text.Redaction;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The border between Escrow's threads and the game's code. Thread-safe. */
@SuppressWarnings("ThreadLocalUsage") // Per server, because core holds no static state.
public final class Callbacks implements Executor {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

  private final EventLoop loop;
  private final Scheduler scheduler;
  private final Watchdog watchdog;
  private final Executor executor;
  private final ThreadLocal<Boolean> runsCallbacks = new ThreadLocal<>();
  private final ThreadLocal<Boolean> insideFunction = new ThreadLocal<>();
  private volatile long lastStarted;

  /** Uses threads of its own if the game gives no executor. */
  public Callbacks(EventLoop loop, @Nullable Executor games) {
    this.loop = loop;
    this.scheduler = loop.scheduler();
    this.lastStarted = scheduler.nanoTime();
    this.watchdog = new Watchdog(scheduler, loop.workerCount());
    if (games != null) {
      // The game's executor may block or run tasks in place, so the loop never calls it.
      this.executor = new Dispatcher(scheduler, games, watchdog::isStopped);
      learnThreadOf(games);
    } else {
      this.executor =
          ResilientScheduler.unwrap(scheduler) instanceof SystemScheduler ? ownPool() : scheduler;
    }
  }

  private Executor ownPool() {
    Executor pool = SystemScheduler.callbackPool();
    Executor later = new Dispatcher(scheduler, pool, watchdog::isStopped);
    return task -> {
      try {
        pool.execute(task);
      } catch (RuntimeException | OutOfMemoryError noThread) {
        later.execute(task);
      }
    };
  }

  /** Not through the dispatcher, or a task that the game submits next could come first. */
  private void learnThreadOf(Executor games) {
    try {
      games.execute(
          () -> {
            runsCallbacks.set(true);
            watchdog.noteCallbackThread();
          });
    } catch (RuntimeException notRunningYet) {
      LOG.debug(
          "The callback executor's thread is unknown until its first callback", notRunningYet);
    }
  }

  /** Runs a task on the callback executor. */
  @Override
  public void execute(Runnable task) {
    // An executor that throws may have taken the task all the same, and is offered it again.
    AtomicBoolean started = new AtomicBoolean();
    Runnable once =
        () -> {
          if (started.compareAndSet(false, true)) {
            watchdog.callbackStarted();
            lastStarted = scheduler.nanoTime();
            try {
              runsCallbacks.set(true); // It allocates, and the task must run regardless.
            } finally {
              task.run();
            }
          }
        };
    try {
      watchdog.callbackQueued();
      executor.execute(once);
    } catch (OutOfMemoryError lost) {
      loop.noteLostStep();
      throw lost;
    }
  }

  /** The game's code that is stuck, with its stack, if any is. */
  public Optional<String> problem() {
    return watchdog.problem();
  }

  /** Stops watching. From now on, a task that the callback executor refuses runs in place. */
  public void close() {
    watchdog.stop();
  }

  /** When the callback executor last started a task, on the monotonic clock. */
  public long lastStarted() {
    return lastStarted;
  }

  /** Whether this thread belongs to the callback executor. */
  public boolean isCallbackThread() {
    return runsCallbacks.get() != null;
  }

  /** A future for the game: it has the source's result, and completes on the callback executor. */
  public <R> CompletableFuture<R> deliver(CompletableFuture<R> source) {
    return CallbackFuture.of(this, source);
  }

  /** Runs one of the game's calls on the loop, and returns the game's future. */
  public <R> CompletableFuture<R> serve(String call, Supplier<CompletableFuture<R>> operation) {
    requireOutsideFunction(call);
    return deliver(loop.submit(() -> loop.track(operation.get())));
  }

  /** Calls each listener here and now; one that throws is logged. */
  public static <L> void runListeners(
      String event, Object subject, List<L> listeners, Consumer<L> call) {
    for (L listener : listeners) {
      try {
        call.accept(listener);
      } catch (Throwable failure) {
        LOG.error("{}: a listener for '{}' threw", subject, event, Redaction.forLog(failure));
      }
    }
  }

  /**
   * As {@link #runFunction}, on a worker that only the game's code uses. The result arrives on the
   * loop.
   */
  public <R> CompletableFuture<R> runOnWorker(Supplier<R> function) {
    return loop.workOn(watchdog.workers(), () -> runFunction(function));
  }

  /** Runs a body or an update function, which may not call Escrow. */
  public <R> R runFunction(Supplier<R> function) {
    assert !loop.isCurrent();
    Boolean outer = insideFunction.get();
    insideFunction.set(true);
    try {
      return function.get();
    } finally {
      insideFunction.set(outer);
    }
  }

  /**
   * Refuses a call from inside {@link #runFunction}, where it could deadlock or escape a rollback.
   */
  public void requireOutsideFunction(String call) {
    if (insideFunction.get() != null) {
      throw new IllegalStateException(
          call + " cannot be called from a transaction body, a mail handler or an update function");
    }
  }

  void beforeBlockingOn(Future<?> future) {
    requireOutsideFunction("join");
    scheduler.beforeBlockingOn(future);
  }
}
