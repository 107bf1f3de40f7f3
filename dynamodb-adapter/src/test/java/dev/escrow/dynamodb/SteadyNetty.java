package dev.escrow.dynamodb;

import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * The SDK's Netty client, without one of its races. After an error response, such as a failed
 * condition, the SDK may cancel the finished exchange, and so close a connection that the next
 * request has taken. Escrow retries that request, but these tests count and inspect single ones.
 */
record SteadyNetty(SdkAsyncHttpClient netty) implements SdkAsyncHttpClient {
  static final class Builder implements SdkAsyncHttpClient.Builder<Builder> {
    @Override
    public SdkAsyncHttpClient buildWithDefaults(AttributeMap defaults) {
      return new SteadyNetty(NettyNioAsyncHttpClient.builder().buildWithDefaults(defaults));
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public CompletableFuture<Void> execute(AsyncExecuteRequest request) {
    CompletableFuture<Void> exchange = netty.execute(request);
    CompletableFuture<Void> shown = exchange.copy();
    shown.whenComplete(
        (done, failure) -> {
          if (failure != null && !wasAnswered(failure)) {
            exchange.completeExceptionally(failure);
          }
        });
    return shown;
  }

  private static boolean wasAnswered(Throwable failure) {
    return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
        .anyMatch(SdkServiceException.class::isInstance);
  }

  @Override
  public void close() {
    netty.close();
  }
}
