package dev.escrow.internal.session;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.error.BusyException;
import dev.escrow.error.EscrowException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.profile.LockedProfile;
import dev.escrow.internal.profile.Owners;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.Profiles;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.internal.tx.ProfileHandle;
import dev.escrow.internal.tx.Recipients;
import dev.escrow.internal.tx.TransactionManager;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The game's side of a session. Thread-safe; the work happens in its {@link LockedProfile}. */
final class Session<T> implements Profile<T>, ProfileHandle<T> {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final long NO_CHANGE = Long.MIN_VALUE;

  private final EventLoop loop;
  private final Monitor monitor;
  private final Callbacks callbacks;
  private final Timings timings;
  private final TransactionManager transactions;
  private final ProfileId id;
  private final @Nullable Recipients mail;
  private final SessionEvents<T> events;
  private final LockedProfile<T> profile;
  private final Autosave autosave;
  private final AtomicReference<SessionEvents<T>.@Nullable ListenerRound> closingListeners =
      new AtomicReference<>();
  private final CompletableFuture<EndReason> ended = new CompletableFuture<>();

  /** Completes with the last write, but fails as soon as that write's retry budget is spent. */
  private volatile CompletableFuture<Void> released = new CompletableFuture<>();

  private volatile long firstUnsavedChange = NO_CHANGE;

  Session(
      EventLoop loop,
      RandomSource random,
      Monitor monitor,
      Callbacks callbacks,
      Timings timings,
      TransactionManager transactions,
      Profiles profiles,
      SessionType<T> type,
      StoredProfile<T> opened) {
    this.loop = loop;
    this.monitor = monitor;
    this.callbacks = callbacks;
    this.timings = timings;
    this.transactions = transactions;
    this.id = opened.address().id();
    this.mail = type.mail();
    this.events = new SessionEvents<>(loop, callbacks, timings, this, id, type.listeners());
    this.profile = profiles.session(opened, type.profile(), new Observer());
    this.autosave = new Autosave(loop, random, timings, profile, () -> events.beforeSave(false));
  }

  @Override
  public ProfileId id() {
    return id;
  }

  @Override
  public T get() {
    return profile.live().value().get();
  }

  @Override
  public CompletableFuture<T> update(UnaryOperator<T> change) {
    requireNonNull(change, "change");
    callbacks.requireOutsideFunction("update");
    return callbacks.deliver(profile.live().update(change));
  }

  @Override
  public CompletableFuture<Void> save() {
    callbacks.requireOutsideFunction("save");
    EscrowException refusal = profile.refusal();
    return callbacks.deliver(
        refusal != null
            ? failedFuture(refusal)
            : events
                .beforeSave(callbacks.isCallbackThread())
                .thenCompose(
                    copiedIn -> {
                      long position = profile.live().position();
                      return loop.submit(() -> profile.save(position));
                    }));
  }

  @Override
  public CompletableFuture<Void> release() {
    callbacks.requireOutsideFunction("release");
    end(EndReason.RELEASED, true);
    return callbacks.deliver(released);
  }

  @Override
  public CompletableFuture<Integer> claimMail() {
    return requireMail().claim(this);
  }

  @Override
  public @Nullable Recipients mail() {
    return mail;
  }

  @Override
  public State state() {
    return profile.visibleState();
  }

  @Override
  public Set<String> owners() {
    return Owners.asSet(profile.owners());
  }

  @Override
  public CompletableFuture<EndReason> ended() {
    return callbacks.deliver(ended);
  }

  @Override
  public TransactionManager transactions() {
    return transactions;
  }

  @Override
  public Object identity() {
    return this;
  }

  @Override
  public Participation<T> enlist() {
    return profile.enlist();
  }

  @Override
  public Timings timings() {
    return timings;
  }

  @Override
  public String toString() {
    return id.toString();
  }

  /**
   * Starts to end the session in good order, unless it is ending already.
   *
   * @return completes when the game's closing listeners have run
   */
  CompletableFuture<Void> end(EndReason reason, boolean calledByGame) {
    boolean inPlace = calledByGame && callbacks.isCallbackThread();
    var round = events.closing(reason, state() == State.ENDED);
    if (closingListeners.compareAndSet(null, round)) {
      round.over().thenRun(() -> profile.close(reason, Sessions.graceOf(timings)));
      if (!inPlace) {
        round.queue();
      }
    }
    var first = requireNonNull(closingListeners.get());
    if (inPlace) {
      first.runHere();
    }
    return first.over();
  }

  /** Lets the game copy its live state in, and then lends the profile. On the loop. */
  void lend(String borrower) {
    if (state() != State.ENDED) {
      loop.adopt(events.beforeSave(false)).thenRun(() -> profile.lend(borrower, timings));
    }
  }

  /** Ends a session that the game never received, and so must not hear about. */
  void discard() {
    events.mute();
    end(EndReason.RELEASED, false);
  }

  /** Why the live value is not known to be durable, if it is not. On the loop. */
  Optional<Throwable> unsaved() {
    if (!profile.hasUnsaved()) {
      return Optional.empty();
    }
    Throwable unfinished = new BusyException(id, "the deadline passed first");
    return Optional.ofNullable(released.handle((written, failure) -> failure).getNow(unfinished));
  }

  /** Completes on the loop when the session has ended. */
  CompletableFuture<EndReason> closed() {
    return ended;
  }

  LockedProfile<T> profile() {
    return profile;
  }

  Autosave autosave() {
    return autosave;
  }

  SessionEvents<T> events() {
    return events;
  }

  private final class Observer implements LockedProfile.Listener {
    @Override
    public void changed() {
      if (firstUnsavedChange == NO_CHANGE) {
        firstUnsavedChange = loop.now();
      }
      events.changed();
    }

    @Override
    public void saving() {
      long since = firstUnsavedChange;
      if (since != NO_CHANGE) {
        monitor.report(metrics -> metrics.unsavedFor(id.store(), loop.since(since)));
      }
    }

    @Override
    public void saveFailed() {
      autosave.retrySoon();
    }

    @Override
    public void saved() {
      autosave.saved();
      firstUnsavedChange = profile.hasUnsaved() ? loop.now() : NO_CHANGE;
    }

    @Override
    public void blocked(boolean blocked) {
      events.blocked(blocked);
    }

    @Override
    public void overdue(StorageFailedException failure) {
      released.completeExceptionally(failure);
    }

    @Override
    public void closed(EndReason reason, @Nullable Throwable failure) {
      if (failure != null && profile.hasUnsaved()) {
        LOG.error("A session ended without its last save: {}", failure.getMessage());
      } else if (failure != null) {
        LOG.warn("A session ended with nothing unsaved: {}", failure.getMessage());
      }
      autosave.stop();
      CompletableFuture<Void> awaited = released;
      released = failure == null ? Futures.done() : failedFuture(failure);
      events.ended(reason);
      ended.complete(reason);
      Futures.forward(released, awaited);
    }
  }
}
