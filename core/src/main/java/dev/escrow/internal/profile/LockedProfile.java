package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.error.EscrowException;
import dev.escrow.error.LockLostException;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.lock.LockRequest;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one owner of a profile's state on this server: a {@link ProfileState}, and a queue in which
 * transactions, saves and the release take turns.
 *
 * <p>A session has the lock from its load until it closes. A shared profile takes the lock when a
 * transaction needs it, and keeps it for a short turn while more are waiting. They differ in
 * nothing else.
 */
public final class LockedProfile<T> {
  private static final Logger LOG = LoggerFactory.getLogger(LockedProfile.class);

  /** How long a shared profile's lock is kept for this server's waiting transactions. */
  private static final Duration TURN = Duration.ofMillis(150);

  /** Hears what becomes of a profile. */
  public interface Listener {
    /** The live value has changed. Called on any thread. */
    default void changed() {}

    /** The live value is about to be written. */
    default void saving() {}

    /** Storage has the live value. */
    default void saved() {}

    /** A save has failed. */
    default void saveFailed() {}

    /** A transaction has gone into doubt, or has come out of it. */
    default void blocked(boolean blocked) {}

    /** The write that frees the lock has spent its retry budget, and is still being tried. */
    default void overdue(StorageFailedException failure) {}

    /** The session has ended, with the failure of its last write if there was one. */
    default void closed(EndReason reason, @Nullable Throwable failure) {}

    /** Nobody has the lock or waits for it. */
    default void idle() {}
  }

  private final EventLoop loop;
  private final StorageClient client;
  private final Callbacks callbacks;
  private final ProfileOpener opener;
  private final Address address;
  private final ProfileType<T> type;
  private final boolean session;
  private final Listener listener;
  private final AsyncMutex queue;
  private final LiveValue<T> live;
  private volatile ProfileState state = ProfileState.UNLOCKED;
  private @Nullable StoredProfile<T> stored;
  private CompletableFuture<Void> unlocked = Futures.done();
  private long lockedAt;
  private Runnable cancelTimer = () -> {};

  /** Why the session is to end, once that is settled. */
  private @Nullable EndReason closing;

  LockedProfile(
      EventLoop loop,
      StorageClient client,
      Callbacks callbacks,
      ProfileOpener opener,
      Address address,
      ProfileType<T> type,
      boolean session,
      Listener listener) {
    this.loop = loop;
    this.client = client.about(address.id()).at(Priority.PROGRESS);
    this.callbacks = callbacks;
    this.opener = opener;
    this.address = address;
    this.type = type;
    this.session = session;
    this.listener = listener;
    this.queue = new AsyncMutex(loop, this::unlockIfUnwanted);
    this.live = new LiveValue<>(address.id(), type.schema(), callbacks, listener::changed);
  }

  /** Any thread. */
  public Address address() {
    return address;
  }

  /** Any thread. */
  public LiveValue<T> live() {
    return live;
  }

  /** Any thread. */
  public Schema<T> schema() {
    return type.schema();
  }

  /** The state as the game sees it. Any thread. */
  public Profile.State visibleState() {
    if (live.isClosed()) {
      return Profile.State.ENDED;
    }
    if (state == ProfileState.IN_DOUBT) {
      return Profile.State.BLOCKED;
    }
    return live.isHeld() ? Profile.State.IN_TRANSACTION : Profile.State.ACTIVE;
  }

  /** Why the profile takes no save or transaction now, if it does not. Any thread. */
  public @Nullable EscrowException refusal() {
    return state == ProfileState.IN_DOUBT && !live.isClosed() ? blocked() : live.refusal();
  }

  /**
   * Starts a transaction's part. Later updates wait for it, so it must be finished. Not on the
   * loop.
   */
  public Participation<T> enlist() {
    return new Participation<>(
        address, type, () -> this, live.hold(), null, Participation.Patience.ORDINARY);
  }

  /** Whether a crash now would lose an update. */
  public boolean hasUnsaved() {
    return live.hasUnanswered() || stored().wouldLose(live.value());
  }

  /** Makes the updates before this position durable. */
  public CompletableFuture<Void> save(long position) {
    return inTurn(
        () ->
            catchUp(position)
                .thenCompose(value -> stored().holds(value) ? Futures.done() : write(value)));
  }

  /**
   * Saves what has been applied. A waiting update's transaction may not have reached the queue yet.
   */
  public CompletableFuture<Void> saveIfChanged() {
    return inTurn(() -> stored().wouldLose(live.value()) ? write(live.value()) : Futures.done());
  }

  /** Writes the head, changed or not, to learn whether the lock is still this server's. */
  public CompletableFuture<Void> confirmLock() {
    return inTurn(() -> write(live.value()));
  }

  /**
   * Refuses new work, and ends the session after the work that is queued. Any thread.
   *
   * @param grace how long transactions have to start their writes, before they make way for the
   *     last save
   */
  public void close(EndReason reason, Duration grace) {
    if (!live.isClosed()) {
      live.close(
          () -> new ProfileInactiveException(address.id(), "its session has ended: " + reason));
    }
    loop.execute(
        () -> {
          if (closing == null) {
            closing = reason;
            queue.joinEvenIfFull().outwaitingEviction().granted().thenRun(this::release);
            abandonUnlessUpdatesWait();
            if (queue.size() > 1) {
              cancelTimer =
                  loop.after(grace, () -> queue.interrupt(requireNonNull(live.refusal())));
            }
          }
        });
  }

  /** Takes a lock that has just been opened. */
  void start(StoredProfile<T> opened) {
    stored = opened;
    live.startFrom(opened.value());
    moveTo(ProfileState.ACTIVE);
    if (session) {
      opened.lock().lost().thenAccept(this::lose);
    } else {
      lockedAt = loop.now();
      cancelTimer = loop.after(TURN, this::unlockIfUnwanted);
    }
  }

  StoredProfile<T> stored() {
    return requireNonNull(stored);
  }

  boolean isSession() {
    return session;
  }

  /** Whether the lock outlasts the running transaction. */
  boolean keepsLock() {
    return session || (queue.size() > 1 && !isTurnOver());
  }

  /** Joins the queue, or throws if the profile takes no work. */
  AsyncMutex.Ticket enqueue(Participation.Patience patience) {
    boolean outwaitsDoubt = patience == Participation.Patience.OUTWAITS_DOUBT;
    EscrowException refusal = outwaitsDoubt ? live.refusal() : refusal();
    if (refusal != null) {
      throw refusal;
    }
    AsyncMutex.Ticket ticket =
        patience == Participation.Patience.JUMPS_LINE
            ? queue.joinFirst()
            : queue.join(address.id());
    return outwaitsDoubt ? ticket.outwaitingEviction() : ticket;
  }

  /**
   * Gives the lock to the transaction at the front of the queue, after taking it if need be.
   *
   * @param finished completes if the transaction gives up meanwhile
   */
  CompletableFuture<Void> beginTransaction(LockRequest request, CompletableFuture<Void> finished) {
    if (!session
        && state == ProfileState.ACTIVE
        && (isTurnOver() || !Objects.equals(request.lease(), stored().lock().lease()))) {
      unlockShared();
    }
    if (state == ProfileState.ACTIVE) {
      moveTo(ProfileState.IN_TRANSACTION);
      return Futures.done();
    }
    if (session) {
      return failedFuture(requireNonNull(live.refusal()));
    }
    return request
        .deadline()
        .await(unlocked, address.id(), "other work on it")
        .thenCompose(
            free -> {
              if (finished.isDone()) {
                throw new CancellationException();
              }
              CompletableFuture<StoredProfile<T>> opened = opener.open(request, type, null);
              finished.thenRun(() -> opened.cancel(false));
              return opened;
            })
        .thenAccept(
            opened -> {
              start(opened);
              moveTo(ProfileState.IN_TRANSACTION);
            });
  }

  /** Frees a shared profile's lock, which the transaction has not used and will ask for again. */
  void undoLock() {
    moveTo(ProfileState.ACTIVE);
    unlockShared();
  }

  /** Refuses saves and transactions, waiting ones too, until the running one's outcome is known. */
  void doubt() {
    if (state == ProfileState.IN_TRANSACTION) {
      moveTo(ProfileState.IN_DOUBT);
      listener.blocked(true);
      queue.evictWaiters(blocked());
      abandonUnlessUpdatesWait();
    }
  }

  /**
   * Takes the lock back from a transaction whose outcome is known.
   *
   * @param applyResult puts its result in the live value, and runs the updates that waited
   */
  CompletableFuture<Void> endTransaction(Supplier<CompletableFuture<Void>> applyResult) {
    boolean wasInDoubt = state == ProfileState.IN_DOUBT;
    if (state != ProfileState.IN_TRANSACTION && !wasInDoubt) {
      return applyResult.get(); // The session ended meanwhile.
    }
    moveTo(ProfileState.ACTIVE);
    if (session) {
      stored().sealIfDue();
    } else {
      unlockIfUnwanted();
    }
    return applyResult
        .get()
        .thenRun(
            () -> {
              if (session && !stored().wouldLose(live.value())) {
                listener.saved();
              }
              if (wasInDoubt && !live.isClosed()) {
                listener.blocked(false);
              }
            });
  }

  /** Ends a hold. Updates that waited for it run on a worker, since they are the game's code. */
  CompletableFuture<Void> endHold(long hold, @Nullable Checked<T> committed) {
    return !live.hasUnanswered() && live.tryEnd(hold, committed)
        ? Futures.done()
        : Futures.ended(callbacks.runOnWorker(() -> live.end(hold, committed)));
  }

  /** Gives up the lock after a transaction whose outcome this server will never learn. */
  void leaveToRecovery() {
    if (session) {
      dropUpdates(
          () ->
              new ProfileInactiveException(
                  address.id(), "its session ended with an outcome unknown"));
    }
    if (state == ProfileState.IN_DOUBT) {
      unlock(stored()::abandon);
    }
  }

  private CompletableFuture<Void> inTurn(Supplier<CompletableFuture<Void>> write) {
    AsyncMutex.Ticket ticket;
    try {
      ticket = enqueue(Participation.Patience.ORDINARY);
    } catch (EscrowException refusal) {
      return failedFuture(refusal);
    }
    return ticket
        .granted()
        .thenCompose(granted -> write.get())
        .whenComplete((saved, failure) -> ticket.leave());
  }

  /** Only waiting updates need a worker, so that a save need not queue behind the game's code. */
  private CompletableFuture<Checked<T>> catchUp(long position) {
    return live.hasUnanswered()
        ? callbacks.runOnWorker(() -> live.catchUp(position))
        : completedFuture(live.value());
  }

  private CompletableFuture<Void> write(Checked<T> value) {
    listener.saving();
    return stored()
        .save(value, client)
        .whenComplete(
            (saved, failure) -> {
              if (failure == null) {
                listener.saved();
              } else {
                listener.saveFailed();
              }
            });
  }

  private boolean isTurnOver() {
    return stored().lock().isOver() || loop.since(lockedAt).compareTo(TURN) >= 0;
  }

  private void unlockIfUnwanted() {
    if (!session && state == ProfileState.ACTIVE && (queue.size() == 0 || isTurnOver())) {
      unlockShared();
    } else if (state == ProfileState.UNLOCKED && queue.size() == 0) {
      listener.idle();
    }
  }

  private void unlockShared() {
    unlock(stored().lock().isOver() ? retrying -> Futures.done() : stored()::release);
  }

  private void release() {
    if (state == ProfileState.ACTIVE) {
      listener.saving();
      unlock(
          retrying ->
              catchUp(Long.MAX_VALUE).thenCompose(value -> stored().release(value, retrying)));
    }
  }

  /**
   * In doubt the live value may be wrong, but the last head is right either way. So a session can
   * end without the outcome, unless updates are waiting for it.
   */
  private void abandonUnlessUpdatesWait() {
    if (state == ProfileState.IN_DOUBT && closing != null && !live.hasUnanswered()) {
      unlock(stored()::abandon);
    }
  }

  private void unlock(Function<StorageClient, CompletableFuture<Void>> lastWrite) {
    moveTo(ProfileState.UNLOCKING);
    StorageClient retrying =
        client.retryingForever(
            overdue -> {
              LOG.warn("A release is still being tried: {}", overdue.getMessage());
              listener.overdue(overdue);
            });
    unlocked =
        lastWrite
            .apply(retrying)
            .handle(
                (written, failure) -> {
                  lockEnded(failure == null ? null : Futures.cause(failure));
                  return null;
                });
  }

  private void lose(LockLostException loss) {
    dropUpdates(
        () -> new LockLostException(address.id(), "its session has ended: " + EndReason.LOCK_LOST));
    // A last write that is on its way knows better what became of it.
    if (state != ProfileState.UNLOCKING && state != ProfileState.CLOSED) {
      lockEnded(loss);
    }
  }

  private void dropUpdates(Supplier<EscrowException> reason) {
    closing = closing == null ? EndReason.LOCK_LOST : closing;
    live.close(reason);
    loop.perform(() -> live.refuseDeferred(reason.get()));
    queue.evictWaiters(reason.get());
    queue.interrupt(reason.get());
  }

  private void lockEnded(@Nullable Throwable failure) {
    cancelTimer.run();
    stored().sweepWhenIdle();
    if (session) {
      moveTo(ProfileState.CLOSED);
      boolean lost = failure != null && stored().lock().lost().isDone();
      listener.closed(lost ? EndReason.LOCK_LOST : requireNonNull(closing), failure);
    } else {
      moveTo(ProfileState.UNLOCKED);
      unlockIfUnwanted();
    }
  }

  private void moveTo(ProfileState next) {
    assert loop.isCurrent();
    if (!state.mayBecome(next)) {
      throw new IllegalStateException(address + " cannot go from " + state + " to " + next);
    }
    state = next;
  }

  private ProfileInactiveException blocked() {
    return new ProfileInactiveException(
        address.id(), "it is blocked until a transaction's outcome is known");
  }
}
