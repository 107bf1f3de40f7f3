package dev.escrow.internal.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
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

  /** The second stage that this one waits for after its parent, once that is known. */
  private volatile @Nullable CompletableFuture<Object> second;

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
    CompletableFuture<Object> started = new CompletableFuture<>();
    return alsoAwaiting(started, super.thenCompose(noting(started, next)));
  }

  @Override
  public CompletableFuture<T> exceptionallyCompose(
      Function<Throwable, ? extends CompletionStage<T>> next) {
    CompletableFuture<Object> started = new CompletableFuture<>();
    return alsoAwaiting(started, super.exceptionallyCompose(noting(started, next)));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombine(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> both) {
    return alsoAwaiting(completedFuture(other), super.thenCombine(other, both));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBoth(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> both) {
    return alsoAwaiting(completedFuture(other), super.thenAcceptBoth(other, both));
  }

  @Override
  public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable both) {
    return alsoAwaiting(completedFuture(other), super.runAfterBoth(other, both));
  }

  private static <U> CompletableFuture<U> alsoAwaiting(
      CompletableFuture<Object> second, CompletableFuture<U> derived) {
    ((CallbackFuture<U>) derived).second = second;
    return derived;
  }

  private static <A, S> Function<A, S> noting(
      CompletableFuture<Object> started, Function<? super A, ? extends S> next) {
    requireNonNull(next, "next");
    return value -> {
      S stage = next.apply(value);
      started.complete(stage);
      return stage;
    };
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
      CallbackFuture<?> first = earliestUnfinished();
      if (first.source != null && first.source.isDone()) {
        first.takeResult();
        continue;
      }
      // A stage may wait for the game's own future now, and for one of Escrow's afterwards.
      CompletableFuture<Void> step = new CompletableFuture<>();
      BiConsumer<Object, Throwable> wake = (value, failure) -> step.complete(null);
      whenComplete(wake);
      (first.source != null ? first.source : first).whenComplete(wake);
      CompletableFuture<Object> awaited = first.second;
      if (awaited != null && !awaited.isDone()) {
        awaited.whenComplete(wake);
      }
      if (first.upstream() == null) {
        callbacks.beforeBlockingOn(step);
        return step;
      }
    }
    return null;
  }

  /** The stage that holds this one up, as far as it can be traced. */
  private CallbackFuture<?> earliestUnfinished() {
    CallbackFuture<?> stage = this;
    for (CallbackFuture<?> before; (before = stage.upstream()) != null; ) {
      stage = before;
    }
    return stage;
  }

  private @Nullable CallbackFuture<?> upstream() {
    CallbackFuture<?> before = parent == null ? null : parent.get();
    if (before != null && !before.isDone()) {
      return before;
    }
    CompletableFuture<Object> awaited = second;
    return awaited != null
            && awaited.isDone()
            && awaited.join() instanceof CallbackFuture<?> inner
            && !inner.isDone()
        ? inner
        : null;
  }

  private void takeResult() {
    Futures.forward(requireNonNull(source), this);
  }
}
