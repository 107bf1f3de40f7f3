package dev.escrow.internal.session;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.Notifier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a store's listeners about one session. Thread-safe. */
final class SessionEvents<T> {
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
        queuedRound = new ListenerRound(loop, callbacks, timings, id, beforeSaveCalls());
        queuedRound.queue();
      }
      return queuedRound.over();
    }
  }

  /** The closing listeners, then the before-save ones. */
  List<Runnable> closingCalls(EndReason reason) {
    List<Runnable> calls = calls("closing", listeners.closing(), it -> it.accept(profile, reason));
    calls.addAll(beforeSaveCalls());
    return calls;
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
}
