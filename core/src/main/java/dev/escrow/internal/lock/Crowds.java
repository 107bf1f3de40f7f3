package dev.escrow.internal.lock;

import static java.util.Objects.requireNonNull;

import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/**
 * Paces the waits for sessions on other servers, so that polling costs work for each server and not
 * for each player. A few of those who wait for one server look at a time, and each that finds its
 * profile free lets two more look at once.
 */
final class Crowds {
  private static final Duration POLL = Duration.ofMillis(150);
  private static final int LOOKS_PER_POLL = 16;

  private final EventLoop loop;
  private final RandomSource random;
  private final Map<String, Queue<CompletableFuture<Boolean>>> waiting = new HashMap<>();

  Crowds(EventLoop loop, RandomSource random) {
    this.loop = loop;
    this.random = random;
  }

  /**
   * Completes when it is this waiter's turn to look, with whether the holder has been found dead. A
   * waiter that completes it first leaves the line.
   */
  CompletableFuture<Boolean> awaitTurn(String holder, Duration limit) {
    if (!waiting.containsKey(holder)) {
      waiting.put(holder, new ArrayDeque<>());
      pollLater(holder);
    }
    CompletableFuture<Boolean> turn = new CompletableFuture<>();
    waiting.get(holder).add(turn);
    Runnable cancel = loop.after(limit, () -> turn.complete(false));
    turn.thenRun(cancel);
    return turn;
  }

  /** Takes note that a waiter has found its profile free. */
  void freed(String holder, boolean dead) {
    wake(holder, 2, dead);
  }

  private void pollLater(String holder) {
    loop.sleep(random.jitter(POLL, 0.3))
        .thenRun(
            () -> {
              wake(holder, LOOKS_PER_POLL, false);
              if (requireNonNull(waiting.get(holder)).isEmpty()) {
                waiting.remove(holder);
              } else {
                pollLater(holder);
              }
            });
  }

  private void wake(String holder, int count, boolean dead) {
    Queue<CompletableFuture<Boolean>> line = waiting.get(holder);
    for (int woken = 0; line != null && !line.isEmpty() && woken < count; ) {
      woken += line.remove().complete(dead) ? 1 : 0;
    }
  }
}
