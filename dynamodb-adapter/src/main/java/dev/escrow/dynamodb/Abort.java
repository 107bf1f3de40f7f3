package dev.escrow.dynamodb;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;

/**
 * Aborts an SDK request when the storage call that sent it ends early.
 *
 * <p>Cancelling the SDK's future does not do that: the DynamoDB client composes it after endpoint
 * discovery, which drops the cancellation. The request would keep its connection through every
 * retry, and fifty such would starve this server's beats. The SDK's call timeout does abort a
 * request. So this stands in for the client's scheduler during one request, is handed the timeout's
 * task, and runs it early. Everything else goes to the real scheduler.
 *
 * @param timeout the client's own call timeout, or {@link #NEVER}
 */
record Abort(CompletableFuture<?> call, ScheduledExecutorService scheduler, Duration timeout)
    implements InvocationHandler {
  private static final Duration NEVER = Duration.ofDays(36_500);
  private static final Class<?>[] SCHEDULER = {ScheduledExecutorService.class};

  /** The options that tie a request to this call. */
  static AwsRequestOverrideConfiguration with(CompletableFuture<?> call) {
    return AwsRequestOverrideConfiguration.builder()
        .addPlugin(client -> client.overrideConfiguration(options -> install(call, options)))
        .build();
  }

  private static void install(
      CompletableFuture<?> call, ClientOverrideConfiguration.Builder options) {
    Duration timeout = options.apiCallTimeout() == null ? NEVER : options.apiCallTimeout();
    Abort abort = new Abort(call, options.scheduledExecutorService(), timeout);
    Object standIn = Proxy.newProxyInstance(Abort.class.getClassLoader(), SCHEDULER, abort);
    options.apiCallTimeout(timeout).scheduledExecutorService((ScheduledExecutorService) standIn);
  }

  @Override
  public @Nullable Object invoke(Object standIn, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getName().equals("schedule")
        && arguments != null
        && arguments[0] instanceof Runnable task
        && ((TimeUnit) arguments[2]).toMillis((long) arguments[1]) == timeout.toMillis()) {
      return timer(task);
    }
    try {
      return method.invoke(scheduler, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  /** The SDK cancels the timer when its request ends, and a cancelled timer does not run. */
  private ScheduledFuture<?> timer(Runnable task) {
    ScheduledFuture<?> timer =
        timeout.equals(NEVER)
            ? new Unscheduled()
            : scheduler.schedule(task, timeout.toMillis(), MILLISECONDS);
    call.whenComplete(
        (result, failure) -> {
          if (failure != null && timer.cancel(false)) {
            task.run();
          }
        });
    return timer;
  }

  /** A timer that is never due, and so takes no room in the scheduler's queue. */
  private static final class Unscheduled extends FutureTask<Boolean>
      implements ScheduledFuture<Boolean> {
    Unscheduled() {
      super(() -> false);
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(NEVER);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(MILLISECONDS), other.getDelay(MILLISECONDS));
    }
  }
}
