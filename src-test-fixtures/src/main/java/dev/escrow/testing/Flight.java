package dev.escrow.testing;

import dev.escrow.storage.StorageException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call's way to storage and back. The way there belongs to the network, so it goes on when the
 * sender dies or cancels; only the reply needs a running machine.
 */
final class Flight<T> {
  private final Call call;
  private final Supplier<CompletableFuture<T>> action;
  private final Machine sender;
  private final Duration oneWay;
  private final Consumer<Call> onEnd;
  private final CompletableFuture<T> reply = new CompletableFuture<>();

  Flight(
      Call call,
      Supplier<CompletableFuture<T>> action,
      Machine sender,
      Duration oneWay,
      Consumer<Call> onEnd) {
    this.call = call;
    this.action = action;
    this.sender = sender;
    this.oneWay = oneWay;
    this.onEnd = onEnd;
  }

  /** Sends the call under its fault. {@code hold} keeps a task until that fault is lifted. */
  CompletableFuture<T> start(Consumer<Runnable> hold) {
    Duration delay = call.fault().delay();
    switch (call.fault().kind()) {
      case NONE -> send(this::answer);
      case LOSE_REQUEST -> {}
      case LOSE_REPLY -> sendThen(() -> {});
      case DISCONNECT -> sendThen(() -> fail(StorageException.Kind.RETRY, "lost its connection"));
      case THROTTLE -> after(oneWay, () -> fail(StorageException.Kind.RETRY, "was throttled"));
      case DENY -> after(oneWay, () -> fail(StorageException.Kind.REFUSED, "was denied"));
      case DENY_RESEND -> sendThen(() -> fail(StorageException.Kind.FATAL, "was denied"));
      case HOLD -> hold.accept(() -> send(this::answer));
      case HOLD_REPLY -> send((value, error) -> hold.accept(() -> answer(value, error)));
      case CRASH_BEFORE -> sender.kill();
      case CRASH_AFTER -> sendThen(sender::kill);
      case DELAY -> after(delay, () -> send(this::answer));
      case DELAY_REPLY -> send((value, error) -> after(delay, () -> answer(value, error)));
      case RESEND -> sendThen(() -> after(delay, () -> send(this::answer)));
      case DUPLICATE ->
          send(
              (value, error) -> {
                answer(value, error);
                after(delay, () -> sendThen(() -> {}));
              });
    }
    return reply;
  }

  private void sendThen(Runnable next) {
    send((value, error) -> next.run());
  }

  private void send(BiConsumer<@Nullable T, @Nullable Throwable> next) {
    Runnable arrive =
        () ->
            apply()
                .whenComplete(
                    (value, error) -> {
                      call.answered(error != null ? error : value);
                      next.accept(value, error);
                    });
    if (oneWay.isZero()) {
      arrive.run();
    } else {
      after(oneWay, arrive);
    }
  }

  private CompletableFuture<T> apply() {
    try {
      return action.get();
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private void fail(StorageException.Kind kind, String problem) {
    answer(null, new StorageException(kind, call.step() + " " + problem + " (injected)", null));
  }

  private void answer(@Nullable T value, @Nullable Throwable error) {
    sender.schedule(
        oneWay,
        () -> {
          call.ended(sender.world().nanoTime());
          onEnd.accept(call);
          if (error == null) {
            reply.complete(value);
          } else {
            reply.completeExceptionally(error);
          }
        });
  }

  private void after(Duration delay, Runnable task) {
    sender.world().schedule(delay, task);
  }
}
