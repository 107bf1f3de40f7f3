package dev.escrow.dynamodb;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.core.retry.RetryPolicy;
import software.amazon.awssdk.core.retry.conditions.RetryCondition;

/**
 * One SDK request of a storage call. It counts the request's tries, and aborts it if the call ends
 * early. Its settings apply to this request alone, so the game's client is left as it was.
 *
 * <p>Cancelling the SDK's future aborts nothing: the DynamoDB client composes it after endpoint
 * discovery, which drops the cancellation. Fifty such requests would fill the pool and starve this
 * server's beats. The SDK's way to abort a request is its call timeout, so each request has one,
 * and a scheduler of its own that can bring it forward.
 */
final class Exchange implements ExecutionInterceptor {
  /**
   * A policy is deprecated, but it is the one form that every supported SDK has, and it outranks a
   * client's strategy. The mode is given so that the environment cannot turn on rate limiting.
   */
  @SuppressWarnings("deprecation")
  private static final RetryPolicy ONE_TRY =
      RetryPolicy.builder(RetryMode.STANDARD)
          .numRetries(0)
          .retryCondition(RetryCondition.none())
          .additionalRetryConditionsAllowed(false)
          .build();

  private final CompletableFuture<?> call;
  private final boolean sdkRetries;
  private final Calls calls;
  private final AtomicInteger tries = new AtomicInteger();

  Exchange(CompletableFuture<?> call, boolean sdkRetries, Calls calls) {
    this.call = call;
    this.sdkRetries = sdkRetries;
    this.calls = calls;
  }

  AwsRequestOverrideConfiguration options() {
    return AwsRequestOverrideConfiguration.builder()
        .addPlugin(client -> client.overrideConfiguration(this::configure))
        .build();
  }

  /** How often the request was signed and handed to the HTTP client. */
  int tries() {
    return tries.get();
  }

  @SuppressWarnings("deprecation")
  private void configure(ClientOverrideConfiguration.Builder options) {
    // The list that the SDK hands out may be the client's own.
    List<ExecutionInterceptor> interceptors = new ArrayList<>(options.executionInterceptors());
    interceptors.add(this);
    RequestTimers timers = new RequestTimers(options.scheduledExecutorService());
    options.executionInterceptors(interceptors).scheduledExecutorService(timers);
    if (!sdkRetries) {
      options.retryPolicy(ONE_TRY);
    }
    if (options.apiCallTimeout() == null) {
      options.apiCallTimeout(RequestTimers.FOREVER);
    }
    call.whenComplete(
        (result, failure) -> {
          if (failure != null) {
            calls.aborts().execute(timers::expire);
          }
        });
  }

  @Override
  public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes unused) {
    if (call.isDone()) {
      throw AbortedException.create("the storage call has ended");
    }
    tries.incrementAndGet();
    calls.signed();
  }
}
