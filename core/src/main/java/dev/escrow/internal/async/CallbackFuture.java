package dev.escrow.internal.async;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A future that completes on the callback executor, yet can be joined from it.
 *
 * <p>On a one-thread executor, a plain future's completion would queue behind the very task that
 * joins it. So a thread that joins this one, or a stage derived from it, waits for the protocol's
 * own result and then completes the future itself.
 */
final class CallbackFuture<T> extends CompletableFuture<T> {
  private final Callbacks callbacks;
  private final @Nullable CompletableFuture<T> source;

  // Weak, or a chain that the game keeps extending would hold its whole past.
  private final @Nullable WeakReference<CallbackFuture<?>> parent;
  private @Nullable AtomicReference<Object> composed;

  private CallbackFuture(
      Callbacks callbacks,
      @Nullable CompletableFuture<T> source,
      @Nullable CallbackFuture<?> parent) {
    this.callbacks = callbacks;
    this.source = source;
    this.parent = parent == null ? null : new WeakReference<>(parent);
  }

  static <T> CallbackFuture<T> of(Callbacks callbacks, CompletableFuture<T> source) {
    CallbackFuture<T> future = new CallbackFuture<>(callbacks, source, null);
    if (source.isDone()) {
      future.takeResult();
    } else {
      source.whenComplete((value, failure) -> callbacks.execute(future::takeResult));
    }
    return future;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new CallbackFuture<>(callbacks, null, this);
  }

  @Override
  public <U> CompletableFuture<U> thenCompose(
      Function<? super T, ? extends CompletionStage<U>> next) {
    AtomicReference<Object> stage = new AtomicReference<>();
    CompletableFuture<U> derived =
        super.thenCompose(
            value -> {
              CompletionStage<U> started = next.apply(value);
              stage.set(started);
              return started;
            });
    ((CallbackFuture<U>) derived).composed = stage;
    return derived;
  }

  @Override
  public T join() {
    for (CompletableFuture<?> step; (step = nextStep()) != null; ) {
      step.join();
    }
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    for (CompletableFuture<?> step; (step = nextStep()) != null; ) {
      step.get();
    }
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long start = System.nanoTime();
    for (CompletableFuture<?> step; (step = nextStep()) != null; ) {
      step.get(unit.toNanos(timeout) - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
    }
    return super.get();
  }

  /** Completes what it can upstream, and returns what to wait for next; null when this is done. */
  private @Nullable CompletableFuture<?> nextStep() {
    while (!isDone()) {
      CallbackFuture<?> root = awaitedRoot();
      if (root != null && requireNonNull(root.source).isDone()) {
        root.takeResult();
        continue;
      }
      CompletableFuture<Void> step = new CompletableFuture<>();
      whenComplete((value, failure) -> step.complete(null));
      if (root != null) {
        requireNonNull(root.source).whenComplete((value, failure) -> step.complete(null));
      }
      callbacks.beforeBlockingOn(step);
      return step;
    }
    return null;
  }

  /** The future with a source that this one is waiting for, if it can be traced. */
  private @Nullable CallbackFuture<?> awaitedRoot() {
    CallbackFuture<?> stage = this;
    while (stage != null && stage.source == null) {
      stage = stage.upstream();
    }
    return stage;
  }

  private @Nullable CallbackFuture<?> upstream() {
    CallbackFuture<?> before = parent == null ? null : parent.get();
    if (before != null && !before.isDone()) {
      return before;
    }
    return composed != null && composed.get() instanceof CallbackFuture<?> inner && !inner.isDone()
        ? inner
        : null;
  }

  private void takeResult() {
    Futures.forward(requireNonNull(source), this);
  }
}
