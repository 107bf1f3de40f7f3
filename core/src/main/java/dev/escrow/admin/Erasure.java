package dev.escrow.admin;

import dev.escrow.ProfileId;
import java.util.List;

/**
 * What one call erased. Immutable.
 *
 * @param erased the profiles that are gone, with their inboxes
 * @param disowned the profiles that have other owners, and lost only this one
 * @param redacted how many ledger records were changed
 * @param unreadable how many damaged or newer records could not be searched; {@link Admin#check}
 *     names them
 * @param locked the profiles with other owners that still have this one, because their holder would
 *     not let go
 * @param changed the profiles that were left alone because they changed, or became the owner's,
 *     after they were looked for
 */
public record Erasure(
    List<ProfileId> erased,
    List<ProfileId> disowned,
    long redacted,
    long unreadable,
    List<ProfileId> locked,
    List<ProfileId> changed) {
  /** An erasure that left no profile out. */
  public Erasure(List<ProfileId> erased, List<ProfileId> disowned, long redacted, long unreadable) {
    this(erased, disowned, redacted, unreadable, List.of(), List.of());
  }

  /** Whether some profile was left out, so that the erasure must be run again. */
  public boolean unfinished() {
    return !locked.isEmpty() || !changed.isEmpty();
  }

  /** Whether there was nothing to erase. */
  public boolean foundNothing() {
    return erased.isEmpty() && disowned.isEmpty() && redacted == 0 && !unfinished();
  }
}
