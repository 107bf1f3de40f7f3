package dev.escrow.internal.session;

import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One round of listeners that a save waits for. Each runs once, in order, on one of the game's
 * threads. Thread-safe.
 */
final class ListenerRound {
  private static final Logger LOG = LoggerFactory.getLogger(ListenerRound.class);

  private final EventLoop loop;
  private final Callbacks callbacks;
  private final Timings timings;
  private final ProfileId id;
  private final Iterator<Runnable> remaining;
  private final AtomicReference<@Nullable Thread> runner = new AtomicReference<>();
  private final CompletableFuture<Void> over = new CompletableFuture<>();

  /** When these were made, and then when they started to run. */
  private volatile long since;

  ListenerRound(
      EventLoop loop, Callbacks callbacks, Timings timings, ProfileId id, List<Runnable> calls) {
    this.loop = loop;
    this.callbacks = callbacks;
    this.timings = timings;
    this.id = id;
    this.remaining = calls.iterator();
    this.since = loop.now();
    if (calls.isEmpty()) {
      over.complete(null);
    }
  }

  /** Completes, on any thread, when all have run or the wait for them has ended. */
  CompletableFuture<Void> over() {
    return over;
  }

  boolean hasStarted() {
    return runner.get() != null;
  }

  /**
   * Runs those that are left, unless another thread has begun. This thread may be about to wait for
   * the save, even from inside one of them, so they must not wait for it.
   */
  void runHere() {
    Thread current = Thread.currentThread();
    if (runner.compareAndSet(null, current)) {
      since = loop.now();
    }
    if (current.equals(runner.get())) {
      while (remaining.hasNext()) {
        remaining.next().run();
      }
      over.complete(null);
    }
  }

  /** Hands them to the callback executor, and starts the deadline. */
  void queue() {
    if (!over.isDone()) {
      callbacks.execute(this::runHere);
      await(timings.listenerDeadline());
    }
  }

  private void await(Duration limit) {
    loop.awaitAtMost(limit, over).thenRun(this::awaitLongerOrGiveUp);
  }

  private void awaitLongerOrGiveUp() {
    if (over.isDone()) {
      return;
    }
    Duration left = patienceLeft();
    if (left.compareTo(Duration.ZERO) > 0) {
      await(left);
    } else {
      LOG.warn("{}: its listeners are overdue, so it is saved without their updates", id);
      over.complete(null);
    }
  }

  /**
   * A full server's listeners queue for longer than any one of them may take. So time in a queue
   * that moves does not count, as long as closing keeps half of its own for saving.
   */
  private Duration patienceLeft() {
    Duration waited = loop.since(since);
    if (hasStarted()) {
      return timings.listenerDeadline().minus(waited);
    }
    Duration standstill = loop.since(callbacks.lastStarted());
    return Collections.min(
        List.of(
            timings.listenerDeadline().minus(standstill),
            timings.closeDeadline().dividedBy(2).minus(waited)));
  }
}
