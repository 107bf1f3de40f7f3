package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.Timings;
import dev.escrow.error.EscrowException;
import dev.escrow.error.LockLostException;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.client.Priority;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.lock.LockRequest;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Callbacks;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.Futures;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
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
 *
 * <p>A session that lends its profile lets a borrower in whenever no work of its own is using the
 * lock, even ahead of a transaction that has its turn here and is still waiting for another
 * profile.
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
  private volatile @Nullable StoredProfile<T> stored;
  private CompletableFuture<Void> unlocked = Futures.done();

  /** Held by whatever is using a session's lock. Only loans take it without a turn in the queue. */
  private final AsyncMutex lockInUse;

  private final Set<String> borrowers = new HashSet<>();
  private AsyncMutex.@Nullable Ticket transactionsUse;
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
    this.lockInUse = new AsyncMutex(loop, () -> {});
    this.live = new LiveValue<>(address.id(), type, callbacks, listener::changed);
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
  public ProfileType<T> type() {
    return type;
  }

  /** Any thread. */
  public List<String> owners() {
    return stored().owners();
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
        address, type, () -> this, live.hold(), Participation.Terms.ORDINARY);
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
            AsyncMutex.Ticket last = queue.joinEvenIfFull().outwaitingEviction();
            last.granted()
                .thenCompose(atFront -> using(this::release))
                .whenComplete((ended, failure) -> last.leave());
            abandonUnlessUpdatesWait();
            if (queue.size() > 1) {
              cancelTimer =
                  loop.after(grace, () -> queue.interrupt(requireNonNull(live.refusal())));
            }
          }
        });
  }

  /**
   * Saves the profile, lends it, takes it back, and adopts what is then stored. Updates wait
   * meanwhile. If the profile cannot be had back, or no longer opens, the session ends.
   */
  public void lend(String borrower, Timings timings) {
    if (!live.isClosed() && borrowers.add(borrower)) {
      using(
              () ->
                  state == ProfileState.ACTIVE && !live.isClosed()
                      ? runLoan(borrower, timings)
                      : Futures.done())
          .whenComplete((returned, failure) -> borrowers.remove(borrower));
    }
  }

  private CompletableFuture<Void> runLoan(String borrower, Timings timings) {
    StoredProfile<T> lent = stored();
    long hold = live.position();
    moveTo(ProfileState.LENT);
    return callbacks
        .runOnWorker(() -> live.pause(hold, () -> false))
        .thenCompose(
            value -> lent.lend(value, borrower, client, client.retryingForever(overdue -> {})))
        .thenCompose(offered -> opener.reopen(lent.heldLock(), type, timings))
        .handle(
            (returned, failure) -> {
              if (state != ProfileState.LENT) {
                return null; // The lock was found to be lost.
              }
              if (failure == null) {
                watch(returned);
                return returned.value();
              }
              if (lent.lock().isOver()) {
                lent.heldLock().lose();
              } else {
                moveTo(ProfileState.ACTIVE);
              }
              return null;
            })
        .thenCompose(
            adopted ->
                state == ProfileState.CLOSED ? Futures.done() : endHold(hold, adopted, false))
        .thenRun(this::reportIfSaved);
  }

  /** Takes a lock that has just been opened. */
  void start(StoredProfile<T> opened) {
    live.startFrom(opened.value());
    watch(opened);
  }

  private void watch(StoredProfile<T> opened) {
    stored = opened;
    moveTo(ProfileState.ACTIVE);
    if (session) {
      opened.heldLock().lost().thenAccept(this::lose);
    } else {
      lockedAt = loop.now();
      cancelTimer = loop.after(TURN, this::unlockIfUnwanted);
    }
  }

  Lock.Lease leaseFor(Timings call) {
    return opener.leaseFor(call);
  }

  /** Completes when the lock that the last transaction had is free, if it is not being kept. */
  CompletableFuture<Void> unlocked() {
    return unlocked;
  }

  /** Whether a session's lock could be used at once. */
  boolean isFree() {
    return session && state == ProfileState.ACTIVE && lockInUse.size() == 0;
  }

  StoredProfile<T> stored() {
    return requireNonNull(stored);
  }

  /** Fails if the lock has been lost. */
  CompletableFuture<Void> confirm() {
    return stored().lock().confirm(client);
  }

  /** Whether nobody on this server has the lock or waits for it. */
  boolean isIdle() {
    return state == ProfileState.UNLOCKED && queue.size() == 0;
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
    if (session) {
      return beginInSession(request.deadline(), finished);
    }
    if (state == ProfileState.ACTIVE
        && (isTurnOver() || !Objects.equals(request.lease(), stored().heldLock().lease()))) {
      unlockShared();
    }
    if (state == ProfileState.ACTIVE) {
      moveTo(ProfileState.IN_TRANSACTION);
      return Futures.done();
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

  private CompletableFuture<Void> beginInSession(
      Deadline deadline, CompletableFuture<Void> finished) {
    AsyncMutex.Ticket use = lockInUse.joinEvenIfFull();
    return deadline
        .await(use.granted(), address.id(), "its loan to another server")
        .handle(
            (granted, failure) -> {
              if (failure != null || finished.isDone() || state != ProfileState.ACTIVE) {
                use.leave();
                throw new CompletionException(
                    failure != null
                        ? Futures.cause(failure)
                        : Objects.requireNonNullElseGet(
                            live.refusal(), CancellationException::new));
              }
              transactionsUse = use;
              moveTo(ProfileState.IN_TRANSACTION);
              return null;
            });
  }

  /** Takes back a lock that the transaction will ask for again. A shared profile frees it. */
  void undoLock() {
    if (state == ProfileState.IN_TRANSACTION) {
      moveTo(ProfileState.ACTIVE);
      if (session) {
        requireNonNull(transactionsUse).leave();
      } else {
        unlockShared();
      }
    }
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
    AsyncMutex.Ticket use = transactionsUse;
    if (state == ProfileState.IN_TRANSACTION || wasInDoubt) { // Or the session ended meanwhile.
      moveTo(ProfileState.ACTIVE);
      if (session) {
        stored().sealIfDue();
      } else {
        unlockIfUnwanted();
      }
    }
    return applyResult
        .get()
        .whenComplete(
            (applied, failure) -> {
              if (use != null) {
                use.leave();
                reportIfSaved();
                if (stored().mustSettle()) {
                  confirmLock();
                }
              }
              if (wasInDoubt && !live.isClosed()) {
                listener.blocked(false);
              }
            });
  }

  private void reportIfSaved() {
    if (!stored().wouldLose(live.value())) {
      listener.saved();
    }
  }

  /**
   * Ends a hold. Updates that waited for it run on a worker, since they are the game's code.
   *
   * @param unplaced whether the hold may never have been placed, so that an update may be running
   */
  CompletableFuture<Void> endHold(long hold, @Nullable Checked<T> committed, boolean unplaced) {
    return !(session && unplaced) && !live.hasUnanswered() && live.tryEnd(hold, committed)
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
    if (transactionsUse != null) {
      transactionsUse.leave();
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
        .thenCompose(granted -> using(write))
        .whenComplete((saved, failure) -> ticket.leave());
  }

  private CompletableFuture<Void> using(Supplier<CompletableFuture<Void>> work) {
    AsyncMutex.Ticket use = lockInUse.join(address.id());
    return use.granted()
        .thenCompose(granted -> work.get())
        .whenComplete((done, failure) -> use.leave());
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
    StoredProfile<T> held = stored();
    return held.lock().isOver()
        || held.isOptimistic()
        || held.isBorrowed()
        || held.mustSettle()
        || requireNonNull(held.heldLock().lease()).stateless()
        || loop.since(lockedAt).compareTo(TURN) >= 0;
  }

  private void unlockIfUnwanted() {
    if (!session && state == ProfileState.ACTIVE && (queue.size() == 0 || isTurnOver())) {
      unlockShared();
    } else if (isIdle()) {
      listener.idle();
    }
  }

  private void unlockShared() {
    unlock(stored()::release);
  }

  private CompletableFuture<Void> release() {
    if (state == ProfileState.ACTIVE) {
      listener.saving();
      unlock(
          retrying ->
              catchUp(Long.MAX_VALUE).thenCompose(value -> stored().release(value, retrying)));
    }
    return unlocked;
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
      boolean lost = failure != null && stored().heldLock().lost().isDone();
      lockInUse.evictWaiters(requireNonNull(live.refusal()));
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
