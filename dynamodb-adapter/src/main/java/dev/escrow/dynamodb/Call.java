package dev.escrow.dynamodb;

import dev.escrow.storage.StorageException;
import dev.escrow.storage.StorageException.Kind;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * The future of one storage call, which sends its requests one after another.
 *
 * <p>It fails only with a {@link StorageException}. Ending it early, by cancelling or by a timeout,
 * sends no further request, and {@link Abort} stops the one in flight.
 */
final class Call<T> extends CompletableFuture<T> {
  private final String table;
  private volatile boolean untouched = true;

  Call(String table) {
    this.table = table;
  }

  /** Sends a request, and passes on its response. */
  <R> Call<T> send(String action, Supplier<CompletableFuture<R>> request, Consumer<R> answered) {
    return send(action, request, answered, null, () -> {});
  }

  /** As above, but runs {@code rejected} if the request fails in the expected way. */
  <R> Call<T> send(
      String action,
      Supplier<CompletableFuture<R>> request,
      Consumer<R> answered,
      @Nullable Class<? extends SdkException> expected,
      Runnable rejected) {
    if (isDone()) {
      return this;
    }
    CompletableFuture<R> sent;
    try {
      sent = request.get();
    } catch (RuntimeException e) {
      fail(action, e);
      return this;
    }
    sent.whenComplete(
        (response, wrapped) -> {
          Throwable error = wrapped == null ? null : unwrap(wrapped);
          try {
            if (error == null) {
              untouched = false;
              answered.accept(response);
            } else if (expected != null && expected.isInstance(error)) {
              untouched &= Integer.valueOf(1).equals(expected.cast(error).numAttempts());
              rejected.run();
            } else {
              fail(action, error);
            }
          } catch (RuntimeException e) {
            fail(action, e);
          }
        });
    return this;
  }

  void fail(Kind kind, String action, String reason) {
    completeExceptionally(
        new StorageException(kind, Failures.message(action, table, reason), null));
  }

  private void fail(String action, Throwable error) {
    completeExceptionally(Failures.of(action, table, error, untouched));
  }

  private static Throwable unwrap(Throwable error) {
    Throwable cause = error.getCause();
    return error instanceof CompletionException && cause != null ? unwrap(cause) : error;
  }
}
