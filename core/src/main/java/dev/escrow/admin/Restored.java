package dev.escrow.admin;

import dev.escrow.Changes;
import dev.escrow.Conflict;
import dev.escrow.ProfileId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What a restore did to one profile, or would do. Immutable.
 *
 * @param checkpoint when the value that it started from was written
 * @param replayed how many transactions were replayed on that
 * @param changes from the saved data to the result; empty if there is no result
 */
public record Restored(
    ProfileId profile,
    Status status,
    Optional<Instant> checkpoint,
    int replayed,
    List<Conflict> conflicts,
    Optional<Changes> changes) {
  /** What became of the profile. */
  public enum Status {
    /** It was restored, without the changes that any conflicts name. */
    RESTORED,
    /** An earlier run restored it to this very time, so it was left alone. */
    ALREADY_RESTORED,
    /** It was left alone because of its conflicts. */
    CONFLICT,
    /** It is in a session that does not allow remote transactions, or was too busy. */
    LOCKED,
    /** Its head, a checkpoint or a ledger entry is damaged, or of a newer format. */
    UNREADABLE
  }

  /** Whether the profile is still to be restored. */
  public boolean refused() {
    return status != Status.RESTORED && status != Status.ALREADY_RESTORED;
  }
}
