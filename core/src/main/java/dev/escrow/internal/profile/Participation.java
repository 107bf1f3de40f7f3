package dev.escrow.internal.profile;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.Timings;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.runtime.AsyncMutex;
import dev.escrow.internal.runtime.Deadline;
import dev.escrow.internal.runtime.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One transaction's use of one profile, from its place in the queue to its result. */
public final class Participation<T> {
  /** Stands for a hold that is placed only when the queue is joined. */
  static final long NO_HOLD = 0;

  private final Address address;
  private final ProfileType<T> type;
  private final Supplier<LockedProfile<T>> lookup;
  private final @Nullable List<String> owners;
  private final boolean outwaitsDoubt;
  private long hold;
  private @Nullable LockedProfile<T> profile;
  private AsyncMutex.@Nullable Ticket ticket;
  private @Nullable StoredProfile<T> stored;
  private boolean begun;

  Participation(
      Address address,
      ProfileType<T> type,
      Supplier<LockedProfile<T>> lookup,
      long hold,
      @Nullable List<String> owners,
      boolean outwaitsDoubt) {
    this.address = address;
    this.type = type;
    this.lookup = lookup;
    this.hold = hold;
    this.owners = owners;
    this.outwaitsDoubt = outwaitsDoubt;
  }

  /** Any thread. */
  public Address address() {
    return address;
  }

  /** Any thread. */
  public Schema<T> schema() {
    return type.schema();
  }

  /** Joins the profile's queue on this server, and completes at the front. */
  public CompletableFuture<Void> enqueue() {
    profile = lookup.get();
    hold = hold == NO_HOLD ? profile.live().hold() : hold;
    try {
      ticket = profile.enqueue(outwaitsDoubt);
      return ticket.granted();
    } catch (EscrowException refusal) {
      return failedFuture(refusal);
    }
  }

  /** Gets the stored lock, at the front of the queue. */
  public CompletableFuture<Void> lock(Timings timings, Deadline deadline) {
    return profile().beginTransaction(timings, deadline).thenRun(() -> stored = profile().stored());
  }

  /** The locked profile. A worker may read it while the loop waits for that worker. */
  public StoredProfile<T> stored() {
    return requireNonNull(stored);
  }

  /** The owners that the profile has if the transaction commits. Valid after {@link #lock}. */
  public List<String> owners() {
    return owners != null ? owners : stored().owners();
  }

  /** The live value, with every earlier update. Called once, on a worker, after {@link #lock}. */
  public Checked<T> begin() {
    begun = true;
    return profile().live().begin(hold);
  }

  /** Whether the lock ends with the transaction, so that a lone write can also free it. */
  public boolean isBrief() {
    return !profile().isSession();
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
    if (hold == NO_HOLD) {
      return Futures.done();
    }
    LockedProfile<T> used = profile != null ? profile : lookup.get();
    Supplier<CompletableFuture<Void>> applyResult = () -> used.endHold(hold, begun, committed);
    return (stored == null ? applyResult.get() : used.endTransaction(applyResult))
        .whenComplete((ended, failure) -> leave());
  }

  /** Ends a blocked part whose outcome cannot be learnt. The profile's next lock recovers it. */
  public void leaveToRecovery() {
    profile().leaveToRecovery();
    if (isBrief()) {
      profile().endHold(hold, begun, null);
    }
    leave();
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
