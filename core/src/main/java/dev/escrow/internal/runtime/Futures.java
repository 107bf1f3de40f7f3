package dev.escrow.internal.runtime;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@link CompletableFuture} lacks. Any thread. */
public final class Futures {
  private Futures() {}

  /** A future that has already succeeded. */
  public static CompletableFuture<Void> done() {
    return completedFuture(null);
  }

  /** The failure itself, without the wrapper that dependent stages add. */
  public static Throwable cause(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? failure.getCause()
        : failure;
  }

  /** Completes the future with a stage's result. */
  public static <R> void complete(
      CompletableFuture<R> future, @Nullable R value, @Nullable Throwable failure) {
    if (failure == null) {
      future.complete(value);
    } else {
      future.completeExceptionally(cause(failure));
    }
  }

  /** Gives the target the source's result, unless it has one by then. */
  public static <R> void forward(CompletableFuture<R> source, CompletableFuture<R> target) {
    source.whenComplete((value, failure) -> complete(target, value, failure));
  }

  /** Succeeds when the future ends, however it does. */
  public static CompletableFuture<Void> ended(CompletableFuture<?> future) {
    return future.handle((value, failure) -> null);
  }

  /** Starts an operation for each element, and ends when all have, even if one fails early. */
  public static <E> CompletableFuture<Void> forAll(
      Collection<E> elements, Function<? super E, ? extends CompletableFuture<?>> operation) {
    List<CompletableFuture<?>> started = new ArrayList<>(elements.size());
    for (E element : elements) {
      try {
        started.add(operation.apply(element));
      } catch (RuntimeException failure) {
        started.add(failedFuture(failure));
      }
    }
    return CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new));
  }
}
