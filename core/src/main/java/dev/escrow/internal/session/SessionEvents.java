package dev.escrow.internal.session;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.Notifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a store's listeners about one session. Thread-safe. */
final class SessionEvents<T> {
  private static final Logger LOG = LoggerFactory.getLogger(SessionEvents.class);

  private final EventLoop loop;
  private final Callbacks callbacks;
  private final Timings timings;
  private final Profile<T> profile;
  private final ProfileId id;
  private final Notifier notifier;
  private final AtomicBoolean changeQueued = new AtomicBoolean();
  private volatile Listeners<T> listeners;
  private volatile @Nullable Thread runningListeners;
  private @Nullable ListenerRound queuedRound;

  SessionEvents(
      EventLoop loop,
      Callbacks callbacks,
      Timings timings,
      Profile<T> profile,
      ProfileId id,
      Listeners<T> listeners) {
    this.loop = loop;
    this.callbacks = callbacks;
    this.timings = timings;
    this.profile = profile;
    this.id = id;
    this.listeners = listeners;
    this.notifier = new Notifier(callbacks, id);
  }

  /** For a session that the game never received. */
  void mute() {
    listeners = Listeners.none();
  }

  void changed() {
    var changed = listeners.changed();
    if (!changed.isEmpty() && changeQueued.compareAndSet(false, true)) {
      notifier.enqueue(
          "changed",
          () -> {
            changeQueued.set(false);
            Callbacks.runListeners("changed", id, changed, it -> it.accept(profile, profile.get()));
          });
    }
  }

  void blocked(boolean blocked) {
    notifier.tell(
        blocked ? "blocked" : "unblocked",
        blocked ? listeners.blocked() : listeners.unblocked(),
        it -> it.accept(profile));
  }

  void ended(EndReason reason) {
    notifier.tell("session ended", listeners.ended(), it -> it.accept(profile, reason));
  }

  /**
   * Runs the before-save listeners, and completes as {@link ListenerRound#over}.
   *
   * @param inPlace whether this is the game's own thread, which may be about to wait for the save
   */
  CompletableFuture<Void> beforeSave(boolean inPlace) {
    if (listeners.beforeSave().isEmpty() || Thread.currentThread().equals(runningListeners)) {
      return Futures.done();
    }
    if (inPlace) {
      beforeSaveCalls().forEach(Runnable::run);
      return Futures.done();
    }
    // Saves share a round that has not started, so a stuck game thread gathers no backlog.
    synchronized (this) {
      if (queuedRound == null || queuedRound.hasStarted()) {
        queuedRound = new ListenerRound(beforeSaveCalls());
        queuedRound.queue();
      }
      return queuedRound.over();
    }
  }

  /**
   * A round of the closing listeners, then the before-save ones; of none if the session is over.
   */
  ListenerRound closing(EndReason reason, boolean hasEnded) {
    List<Runnable> calls = calls("closing", listeners.closing(), it -> it.accept(profile, reason));
    calls.addAll(beforeSaveCalls());
    return new ListenerRound(hasEnded ? List.of() : calls);
  }

  private List<Runnable> beforeSaveCalls() {
    return calls("before save", listeners.beforeSave(), it -> it.accept(profile));
  }

  /** A save from inside one of these calls runs no listener, or it would never end. */
  private <L> List<Runnable> calls(String event, List<L> targets, Consumer<L> call) {
    List<Runnable> calls = new ArrayList<>();
    for (L target : targets) {
      calls.add(
          () -> {
            Thread outer = runningListeners;
            runningListeners = Thread.currentThread();
            Callbacks.runListeners(event, id, List.of(target), call);
            runningListeners = Thread.currentThread().equals(outer) ? outer : null;
          });
    }
    return calls;
  }

  /**
   * One round of listeners that a save waits for. Each runs once, in order, on one of the game's
   * threads. Thread-safe.
   */
  final class ListenerRound {
    private final Iterator<Runnable> remaining;
    private final AtomicReference<@Nullable Thread> runner = new AtomicReference<>();
    private final CompletableFuture<Void> over = new CompletableFuture<>();

    /** When these were made, and then when they started to run. */
    private volatile long since;

    private ListenerRound(List<Runnable> calls) {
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
     * Runs those that are left, unless another thread has begun. This thread may be about to wait
     * for the save, even from inside one of them, so they must not wait for it.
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
}
