package dev.escrow.internal.session;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.error.BusyException;
import dev.escrow.error.EscrowException;
import dev.escrow.error.LockLostException;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.client.Host;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Futures;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one session's value durable: its queue, its saves, and its end. Loop only. */
final class LockedProfile<T> {
  private static final Logger LOG = LoggerFactory.getLogger(LockedProfile.class);
  private static final long NO_CHANGE = Long.MIN_VALUE;

  private final Host host;
  private final StoredProfile<T> holding;
  private final Schema<T> schema;
  private final LiveValue<T> cell;
  private final SessionEvents<T> events;
  private final ProfileId id;
  private final AsyncMutex queue;
  private final AtomicLong firstUnsavedChange = new AtomicLong(NO_CHANGE);
  private final CompletableFuture<Void> lastWrite = new CompletableFuture<>();
  private final CompletableFuture<Void> overdueOrWritten = new CompletableFuture<>();
  private final CompletableFuture<EndReason> ended = new CompletableFuture<>();
  private Runnable cancelAutosave = () -> {};
  private Runnable cancelConfirmation = () -> {};
  private @Nullable Throwable lastFailure;
  private boolean blocked;
  private boolean releasing;
  private boolean updatesRefused;

  LockedProfile(
      Host host,
      StoredProfile<T> holding,
      Schema<T> schema,
      LiveValue<T> cell,
      SessionEvents<T> events) {
    this.host = host;
    this.holding = holding;
    this.schema = schema;
    this.cell = cell;
    this.events = events;
    this.id = holding.address().id();
    this.queue = new AsyncMutex(host.loop());
  }

  void start() {
    // Spread widely at first, since a match's players all arrive at once.
    scheduleAutosave(0.5);
    holding.lock().lost().thenAccept(this::lose);
    Futures.forward(lastWrite, overdueOrWritten);
  }

  StoredProfile<T> holding() {
    return holding;
  }

  Schema<T> schema() {
    return schema;
  }

  /** Completes with the last write, or fails when its retry budget is spent. Any thread. */
  CompletableFuture<Void> released() {
    return lastWrite.isDone() ? lastWrite : overdueOrWritten;
  }

  /** Any thread. */
  CompletableFuture<EndReason> ended() {
    return ended;
  }

  /** Any thread. */
  void noteChange() {
    if (firstUnsavedChange.get() == NO_CHANGE) {
      firstUnsavedChange.set(host.loop().now());
    }
  }

  /** Why the live value is not known to be durable, if it is not. */
  Optional<Throwable> unsaved() {
    boolean released = lastWrite.isDone() && !lastWrite.isCompletedExceptionally();
    if (released || (!cell.hasUnanswered() && !holding.wouldLose(cell.value()))) {
      return Optional.empty();
    }
    return Optional.of(
        lastFailure != null ? lastFailure : new BusyException(id, "the deadline passed first"));
  }

  /** Joins the session's queue. Throws if the session takes no more work. */
  AsyncMutex.Ticket enqueue() {
    if (blocked || releasing || ended.isDone()) {
      throw inactive();
    }
    return queue.join(id);
  }

  /** Makes the updates before the ticket durable. */
  CompletableFuture<Void> save(long ticket) {
    return inTurn(
        () ->
            host.loop()
                .work(() -> cell.catchUp(ticket))
                .thenCompose(live -> holding.holds(live) ? Futures.done() : saveNow(live)));
  }

  /** Writes the head, changed or not, to learn whether the lock is still this server's. */
  void confirmLock() {
    inTurn(() -> saveNow(cell.value()))
        .exceptionally(
            failure -> {
              cancelConfirmation.run();
              if (!releasing && !ended.isDone()) {
                cancelConfirmation = host.loop().after(host.timings().beat(), this::confirmLock);
              }
              return null;
            });
  }

  /** Refuses saves and transactions, waiting ones too, while a transaction's outcome is unknown. */
  void block() {
    blocked = true;
    cell.block();
    events.blocked();
    queue.evictWaiters(inactive());
  }

  /** Lets work queue again. The cell is unblocked when the transaction's hold ends. */
  void unblock() {
    blocked = false;
  }

  /** Tells the game that the cell is usable again, if it is. */
  void announceUnblocked() {
    if (!releasing && !ended.isDone()) {
      events.unblocked();
    }
  }

  /** Writes the last head, after the work that is queued. The cell must be sealed. */
  void release(EndReason reason) {
    if (releasing || ended.isDone()) {
      return;
    }
    releasing = true;
    cancelAutosave.run();
    reportUnsavedAge();
    StorageClient retrying = host.client(id).retryingForever(this::overdue);
    // While an outcome is unknown the live value may be wrong, but the last head is right. So the
    // release need not wait for that outcome, unless updates are waiting for it too.
    BooleanSupplier worthWaiting = () -> blocked && !updatesRefused && cell.hasUnanswered();
    CompletableFuture<Void> turn =
        blocked && !worthWaiting.getAsBoolean()
            ? failedFuture(inactive())
            : queue.joinEvenIfFull().stayingWhile(worthWaiting).granted();
    turn.handle((granted, evicted) -> evicted == null)
        .thenCompose(
            atFront ->
                atFront
                    ? host.loop()
                        .work(() -> cell.catchUp(Long.MAX_VALUE))
                        .thenCompose(live -> holding.release(live, retrying))
                    : holding.abandon(retrying))
        .whenComplete((written, failure) -> end(reason, failure));
  }

  private CompletableFuture<Void> inTurn(Supplier<CompletableFuture<Void>> write) {
    AsyncMutex.Ticket turn;
    try {
      turn = enqueue();
    } catch (EscrowException refusal) {
      return failedFuture(refusal);
    }
    return turn.granted()
        .thenCompose(granted -> write.get())
        .whenComplete((saved, failure) -> turn.leave());
  }

  private CompletableFuture<Void> saveNow(Checked<T> live) {
    long startedAt = host.loop().now();
    reportUnsavedAge();
    return holding
        .save(live, host.client(id))
        .thenRun(() -> firstUnsavedChange.set(cell.value() == live ? NO_CHANGE : startedAt));
  }

  /** Leaves waiting updates alone: their transaction may not have reached the queue yet. */
  private CompletableFuture<Void> saveIfChanged() {
    Checked<T> live = cell.value();
    return holding.wouldLose(live) ? saveNow(live) : Futures.done();
  }

  private void reportUnsavedAge() {
    long since = firstUnsavedChange.get();
    if (since != NO_CHANGE) {
      host.monitor().report(metrics -> metrics.unsavedFor(id.store(), host.loop().since(since)));
    }
  }

  /** Takes note that a transaction has written the value. */
  void noteSaved() {
    if (!holding.wouldLose(cell.value())) {
      firstUnsavedChange.set(NO_CHANGE);
    }
  }

  private void scheduleAutosave(double jitter) {
    if (!releasing && !ended.isDone()) {
      Duration delay = host.random().jitter(host.timings().autosave(), jitter);
      cancelAutosave = host.loop().after(delay, this::autosave);
    }
  }

  private void autosave() {
    if (blocked || releasing || ended.isDone()) {
      scheduleAutosave(0.1);
      return;
    }
    host.loop()
        .adopt(events.beforeSave(false))
        .thenCompose(
            copiedIn ->
                holding.wouldLose(cell.value()) || cell.state() == Profile.State.IN_TRANSACTION
                    ? inTurn(this::saveIfChanged)
                    : Futures.done())
        .whenComplete(
            (saved, failure) -> {
              if (failure != null
                  && !(Futures.cause(failure) instanceof ProfileInactiveException)) {
                LOG.warn("An autosave failed: {}", Futures.cause(failure).getMessage());
              }
              scheduleAutosave(0.1);
            });
  }

  private void overdue(StorageFailedException failure) {
    LOG.warn("A release is still being tried: {}", failure.getMessage());
    lastFailure = failure;
    overdueOrWritten.completeExceptionally(failure);
  }

  /** Ends the session, whose transaction's outcome this server will never learn. */
  void leaveToRecovery() {
    Supplier<EscrowException> refusal =
        () -> new ProfileInactiveException(id, "its session ended with an outcome unknown");
    cell.seal(refusal);
    refuseUpdates(refusal.get());
    queue.evictWaiters(refusal.get());
    release(EndReason.LOCK_LOST);
  }

  private void refuseUpdates(EscrowException refusal) {
    updatesRefused = true;

    host.loop().perform(() -> cell.refuseDeferred(refusal));
  }

  private void lose(LockLostException loss) {
    cell.seal(() -> new LockLostException(id, "its session has ended: " + EndReason.LOCK_LOST));
    refuseUpdates(loss);
    if (!releasing) {
      end(EndReason.LOCK_LOST, loss); // Otherwise the last write knows better what became of it.
    }
    queue.evictWaiters(loss);
  }

  private void end(EndReason intended, @Nullable Throwable failure) {
    if (ended.isDone()) {
      return;
    }
    boolean lost = failure != null && holding.lock().lost().isDone();
    EndReason reason = lost ? EndReason.LOCK_LOST : intended;
    if (failure != null) {
      lastFailure = Futures.cause(failure);
      if (unsaved().isPresent()) {
        LOG.error("A session ended without its last save: {}", lastFailure.getMessage());
      } else {
        LOG.warn("A session ended with nothing unsaved: {}", lastFailure.getMessage());
      }
    }
    cancelAutosave.run();
    holding.sweepWhenIdle();
    events.ended(reason);
    ended.complete(reason);
    Futures.complete(lastWrite, null, failure);
  }

  private ProfileInactiveException inactive() {
    return new ProfileInactiveException(
        id,
        blocked ? "it is blocked until a transaction's outcome is known" : "its session has ended");
  }
}
