package dev.escrow.internal.tx;

import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.profile.StoredProfile;
import dev.escrow.internal.runtime.Deadline;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One profile's part in one transaction. */
public interface Participation<T> {
  /** Any thread. */
  Address address();

  /** Any thread. */
  Schema<T> schema();

  /** Joins the profile's queue on this server, and completes at the front. */
  CompletableFuture<Void> enqueue();

  /** Makes sure of the stored lock, at the front of the queue. */
  CompletableFuture<Void> lock(Deadline deadline);

  /** The locked profile. A worker may read it while the loop waits for that worker. */
  StoredProfile<T> holding();

  /** The live value, with every earlier update. Called once, on a worker, after {@link #lock}. */
  Checked<T> begin();

  /** Whether the lock ends with the transaction, so that a lone write can also free it. */
  boolean isBrief();

  /** Refuses all other work on the profile until {@link #finish}. */
  void block();

  /** The owners that the profile has if the transaction commits. Valid after {@link #lock}. */
  default List<String> owners() {
    return holding().owners();
  }

  /**
   * Ends the party's part, from whichever step it had reached. Never fails.
   *
   * @param committed the new value, or null if it did not change
   * @return completes when the caller may hear the outcome
   */
  CompletableFuture<Void> finish(@Nullable Checked<T> committed);

  /** Ends a blocked party's part when the outcome cannot be learnt, leaving it to recovery. */
  void leaveToRecovery();
}
