package dev.escrow.internal.session;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.internal.async.Callbacks;
import dev.escrow.internal.async.Futures;
import dev.escrow.internal.async.Notifier;
import dev.escrow.internal.io.Host;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Tells a store's listeners about one session. Thread-safe. */
final class Events<T> {
  private final Host host;
  private final Profile<T> profile;
  private final ProfileId id;
  private final Notifier notifier;
  private final AtomicBoolean changeQueued = new AtomicBoolean();
  private volatile Listeners<T> listeners;
  private volatile @Nullable Thread runningHooks;
  private volatile CompletableFuture<Void> queuedSaveHooks = Futures.done();
  private volatile boolean saveHooksWaiting;

  Events(Host host, Profile<T> profile, ProfileId id, Listeners<T> listeners) {
    this.host = host;
    this.profile = profile;
    this.id = id;
    this.listeners = listeners;
    this.notifier = new Notifier(host.callbacks(), id);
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

  void blocked() {
    notifier.tell("blocked", listeners.blocked(), it -> it.accept(profile));
  }

  void unblocked() {
    notifier.tell("unblocked", listeners.unblocked(), it -> it.accept(profile));
  }

  void ended(EndReason reason) {
    notifier.tell("session ended", listeners.ended(), it -> it.accept(profile, reason));
  }

  /** Runs the before-save listeners; see {@link #runHooks}. */
  CompletableFuture<Void> beforeSave(boolean calledByGame) {
    if (listeners.beforeSave().isEmpty() || Thread.currentThread().equals(runningHooks)) {
      return Futures.done();
    }
    if (isGamesThread(calledByGame)) {
      return runHooks(true, this::callBeforeSave);
    }
    // Saves share a call that has not started, so a stuck game thread gathers no backlog.
    synchronized (this) {
      if (!saveHooksWaiting) {
        saveHooksWaiting = true;
        queuedSaveHooks =
            runHooks(
                false,
                () -> {
                  saveHooksWaiting = false;
                  callBeforeSave();
                });
      }
      return queuedSaveHooks;
    }
  }

  /** Runs the closing listeners, then the before-save ones; see {@link #runHooks}. */
  CompletableFuture<Void> closing(EndReason reason, boolean calledByGame) {
    Listeners<T> now = listeners;
    if (now.closing().isEmpty() && now.beforeSave().isEmpty()) {
      return Futures.done();
    }
    return runHooks(
        isGamesThread(calledByGame),
        () -> {
          Callbacks.runListeners("closing", id, now.closing(), it -> it.accept(profile, reason));
          callBeforeSave();
        });
  }

  private void callBeforeSave() {
    Callbacks.runListeners("before save", id, listeners.beforeSave(), it -> it.accept(profile));
  }

  private boolean isGamesThread(boolean calledByGame) {
    return calledByGame && host.callbacks().isCallbackThread();
  }

  /**
   * Completes, on any thread, when the hooks have run or their deadline has passed. On the game's
   * own thread they run in place, since that thread may be about to wait for the save.
   */
  private CompletableFuture<Void> runHooks(boolean inPlace, Runnable hooks) {
    Runnable marked =
        () -> {
          Thread outer = runningHooks;
          runningHooks = Thread.currentThread();
          hooks.run();
          runningHooks = Thread.currentThread().equals(outer) ? outer : null;
        };
    if (inPlace) {
      marked.run();
      return Futures.done();
    }
    return host.loop()
        .awaitAtMost(
            host.timings().listenerDeadline(),
            CompletableFuture.runAsync(marked, host.callbacks()));
  }
}
