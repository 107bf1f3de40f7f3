package dev.escrow.dynamodb;

import dev.escrow.storage.StorageException;
import dev.escrow.storage.StorageException.Kind;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * The future of one storage call, which sends its requests one after another.
 *
 * <p>Whatever is thrown on the way fails it, with a {@link StorageException}. Ending it early, by
 * cancelling or by a timeout, sends no further request, and aborts the {@link Exchange} in flight.
 */
final class Call<T> extends CompletableFuture<T> {
  private final Calls calls;
  private final boolean sdkRetries;

  /** Whether no request that has ended can have applied. */
  private volatile boolean untouched = true;

  Call(Calls calls, boolean sdkRetries) {
    this.calls = calls;
    this.sdkRetries = sdkRetries;
  }

  /** Starts a request with these options, which tie it to the call. */
  interface Request<R> extends Function<AwsRequestOverrideConfiguration, CompletableFuture<R>> {}

  /** Sends a request, and passes on its response. */
  <R> Call<T> send(String action, Request<R> request, Consumer<R> answered) {
    return send(action, request, answered, null, () -> {});
  }

  /** As above, but runs {@code rejected} if the request fails in the expected way. */
  <R> Call<T> send(
      String action,
      Request<R> request,
      Consumer<R> answered,
      @Nullable Class<? extends SdkException> expected,
      Runnable rejected) {
    if (isDone()) {
      return this;
    }
    Exchange exchange = new Exchange(this, sdkRetries, calls);
    try {
      request
          .apply(exchange.options())
          .whenComplete(
              (response, wrapped) -> {
                try {
                  Throwable error = wrapped == null ? null : unwrap(wrapped);
                  if (error == null) {
                    untouched = false;
                    answered.accept(response);
                  } else if (expected != null && expected.isInstance(error)) {
                    untouched &= exchange.tries() == 1;
                    rejected.run();
                  } else {
                    fail(action, error, exchange);
                  }
                } catch (Throwable e) {
                  fail(action, e, exchange);
                }
              });
    } catch (Throwable e) {
      fail(action, e, exchange);
    }
    return this;
  }

  void fail(Kind kind, String action, String reason) {
    completeExceptionally(
        new StorageException(kind, Failures.message(action, calls.table(), reason), null));
  }

  private void fail(String action, Throwable error, Exchange exchange) {
    try {
      Kind kind = Failures.kindOf(error, exchange.tries(), calls.hadCredentials());
      completeExceptionally(
          new StorageException(
              kind == Kind.REFUSED && !untouched ? Kind.FATAL : kind,
              Failures.message(action, calls.table(), Failures.reasonOf(error)),
              error instanceof Unfit ? null : error));
    } catch (Throwable undescribed) {
      // Describing a failure takes memory, and the lack of it may be the failure.
      completeExceptionally(error);
    }
  }

  private static Throwable unwrap(Throwable error) {
    Throwable cause = error.getCause();
    return error instanceof CompletionException && cause != null ? unwrap(cause) : error;
  }
}
