package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.Timings;
import dev.escrow.error.EscrowException;
import dev.escrow.error.ProfileNotFoundException;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.lock.LockRequest;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.Futures;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One transaction's use of one profile, from its place in the queue to its result. */
public final class Participation<T> {
  /** Stands for a hold that is placed only when the body begins. */
  static final long NO_HOLD = 0;

  /** How a participation waits. */
  public enum Patience {
    /** In order, and not while the profile is blocked. */
    ORDINARY,
    /** Also while the profile is blocked, as updates do. */
    OUTWAITS_DOUBT,
    /** Ahead of the others, on this server and among servers. */
    JUMPS_LINE
  }

  /**
   * What a handle asks of its profile.
   *
   * @param owners replaces the stored owners if the transaction commits, unless null
   * @param mustExist whether a profile with no data is refused, rather than started from the
   *     template
   */
  public record Terms(@Nullable List<String> owners, boolean mustExist, Patience patience) {
    public static final Terms ORDINARY = new Terms(null, false, Patience.ORDINARY);
  }

  private final Address address;
  private final ProfileType<T> type;
  private final Supplier<LockedProfile<T>> lookup;
  private final Terms terms;
  private final boolean held;
  private final CompletableFuture<Void> finished = new CompletableFuture<>();
  private long hold;
  private @Nullable LockedProfile<T> profile;
  private AsyncMutex.@Nullable Ticket ticket;
  private @Nullable StoredProfile<T> stored;

  Participation(
      Address address,
      ProfileType<T> type,
      Supplier<LockedProfile<T>> lookup,
      long hold,
      Terms terms) {
    this.address = address;
    this.type = type;
    this.lookup = lookup;
    this.hold = hold;
    this.held = hold != NO_HOLD;
    this.terms = terms;
  }

  /** Any thread. */
  public Address address() {
    return address;
  }

  /** Any thread. */
  public ProfileType<T> type() {
    return type;
  }

  /** Any thread. */
  public Schema<T> schema() {
    return type.schema();
  }

  /** Whether the ledger keeps what transactions change here. Any thread. */
  public boolean recordsChanges() {
    return type.recordsChanges();
  }

  /**
   * Joins the profile's queue on this server, unless it already has, and completes at the front.
   *
   * @param onInterrupt is told if the session wants the transaction to give up
   */
  public CompletableFuture<Void> enqueue(Consumer<RuntimeException> onInterrupt) {
    try {
      requireUnfinished();
      if (ticket == null) {
        profile = lookup.get();
        hold = held ? hold : profile.live().position();
        ticket = profile.enqueue(terms.patience);
      }
    } catch (EscrowException | CancellationException refusal) {
      return failedFuture(refusal);
    }
    ticket.onInterrupt(onInterrupt);
    return ticket.granted();
  }

  /** Gets the stored lock, at the front of the queue, unless it already has it. */
  public CompletableFuture<Void> lock(Timings timings, Deadline deadline) {
    return open(
        terms.patience == Patience.JUMPS_LINE
            ? LockRequest.Manner.JUMP_LINE
            : LockRequest.Manner.WAIT,
        timings,
        deadline);
  }

  /** As {@link #lock}, but only reads the head, for one optimistic write. */
  public CompletableFuture<Void> readOptimistically(Timings timings, Deadline deadline) {
    return open(LockRequest.Manner.OPTIMISTIC, timings, deadline);
  }

  public boolean isLocked() {
    return stored != null;
  }

  /** Whether {@link #lock} would succeed at once, and send nothing. */
  public boolean isFree() {
    return profile().isFree();
  }

  /** Gives back a lock that was taken out of order or in vain, and keeps the place in the queue. */
  public void undoLock() {
    if (isLocked() && !finished.isDone()) {
      stored = null;
      profile().undoLock();
    }
  }

  /** The locked profile. A worker may read it while the loop waits for that worker. */
  public StoredProfile<T> stored() {
    return requireNonNull(stored);
  }

  /** The owners that the profile has if the transaction commits. Valid after {@link #lock}. */
  public List<String> owners() {
    return terms.owners != null ? terms.owners : stored().owners();
  }

  /** Whether the profile has data, or a session that will save it. Valid after {@link #lock}. */
  public boolean exists() {
    return !isBrief() || stored().exists();
  }

  /**
   * Whether a session has the profile, here or on the server that lent it. Valid after {@link
   * #lock}.
   */
  public boolean isOnline() {
    return !isBrief() || stored().isBorrowed();
  }

  /** The live value, with every earlier update. Called on a worker, after {@link #lock}. */
  public Checked<T> begin() {
    return held ? profile().live().begin(hold) : profile().live().pause(hold, finished::isDone);
  }

  /** Whether the profile is locked only while transactions use it. */
  public boolean isBrief() {
    return !profile().isSession();
  }

  /** Whether the lock ends with the transaction, so that a lone write can also free it. */
  public boolean endsLock() {
    return !profile().keepsLock();
  }

  /** Completes when the write that frees the lock after this transaction has been answered. */
  public CompletableFuture<Void> unlocked() {
    return profile == null ? Futures.done() : profile.unlocked();
  }

  /** Blocks the profile until {@link #finish} or {@link #leaveToRecovery}. */
  public void doubt() {
    profile().doubt();
  }

  /**
   * Ends this part, from whichever step it had reached.
   *
   * @param committed the new value, or null if it did not change
   * @return completes when the caller may hear the outcome
   */
  public CompletableFuture<Void> finish(@Nullable Checked<T> committed) {
    if (!finished.complete(null) || hold == NO_HOLD) {
      return Futures.done();
    }
    LockedProfile<T> used = profile != null ? profile : lookup.get();
    Supplier<CompletableFuture<Void>> applyResult = () -> used.endHold(hold, committed, !held);
    return (isLocked() ? used.endTransaction(applyResult) : applyResult.get())
        .whenComplete((ended, failure) -> leave());
  }

  /** Ends a blocked part whose outcome cannot be learnt. The profile's next lock recovers it. */
  public void leaveToRecovery() {
    finished.complete(null);
    profile().leaveToRecovery();
    if (isBrief()) {
      profile().endHold(hold, null, false);
    }
    leave();
  }

  private CompletableFuture<Void> open(
      LockRequest.Manner manner, Timings timings, Deadline deadline) {
    requireUnfinished();
    if (isLocked()) {
      return Futures.done();
    }
    return profile()
        .beginTransaction(
            new LockRequest(
                address, profile().leaseFor(timings), manner, timings, deadline, this::inspect),
            finished)
        .thenCompose(
            locked -> {
              stored = profile().stored();
              if (terms.mustExist && !exists()) {
                // The lock may be an earlier transaction's, and lost since to whoever made the key.
                return profile()
                    .confirm()
                    .thenRun(
                        () -> {
                          throw new ProfileNotFoundException(address.id());
                        });
              }
              return Futures.done();
            });
  }

  /** Refuses what it can before anything is written, or any session disturbed. */
  private void inspect(Head head) {
    type.inspect(head);
    Content content = head.content();
    Lock holder = head.lock();
    if (terms.mustExist
        && holder == null
        && content.payloads().isEmpty()
        && (type.firstLoad() == null || content.tombstone() != null)) {
      throw new ProfileNotFoundException(address.id());
    }
  }

  private void requireUnfinished() {
    if (finished.isDone()) {
      throw new CancellationException();
    }
  }

  private void leave() {
    if (ticket != null) {
      ticket.leave();
    }
  }

  private LockedProfile<T> profile() {
    return requireNonNull(profile);
  }
}
