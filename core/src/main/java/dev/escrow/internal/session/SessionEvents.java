package dev.escrow.internal.session;

import dev.escrow.EndReason;
import dev.escrow.MailRefusal;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.runtime.Callbacks;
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
  private final Host host;
  private final Profile<T> profile;
  private final ProfileId id;
  private final Notifier notifier;
  private final AtomicBoolean changeQueued = new AtomicBoolean();
  private volatile Listeners<T> listeners;
  private volatile @Nullable Thread runningHooks;
  private @Nullable ListenerRound queuedSaveHooks;

  SessionEvents(Host host, Profile<T> profile, ProfileId id, Listeners<T> listeners) {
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

  void mailRefused(MailRefusal refusal) {
    notifier.tell("mail refused", listeners.mailRefused(), it -> it.accept(refusal));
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
    if (listeners.beforeSave().isEmpty() || Thread.currentThread().equals(runningHooks)) {
      return Futures.done();
    }
    if (inPlace) {
      beforeSaveCalls().forEach(Runnable::run);
      return Futures.done();
    }
    // Saves share a round that has not started, so a stuck game thread gathers no backlog.
    synchronized (this) {
      if (queuedSaveHooks == null || queuedSaveHooks.hasStarted()) {
        queuedSaveHooks = new ListenerRound(host, id, beforeSaveCalls());
        queuedSaveHooks.queue();
      }
      return queuedSaveHooks.over();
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
  private <L> List<Runnable> calls(String event, List<L> hooks, Consumer<L> call) {
    List<Runnable> calls = new ArrayList<>();
    for (L hook : hooks) {
      calls.add(
          () -> {
            Thread outer = runningHooks;
            runningHooks = Thread.currentThread();
            Callbacks.runListeners(event, id, List.of(hook), call);
            runningHooks = Thread.currentThread().equals(outer) ? outer : null;
          });
    }
    return calls;
  }
}
