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
 */
public record Erasure(
    List<ProfileId> erased, List<ProfileId> disowned, long redacted, long unreadable) {
  /** Whether there was nothing to erase. */
  public boolean foundNothing() {
    return erased.isEmpty() && disowned.isEmpty() && redacted == 0;
  }
}
