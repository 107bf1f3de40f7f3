package dev.escrow.simulation.model;

import dev.escrow.ProfileId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the model knows of one key. */
final class Account {
  final ProfileId id;

  /** Every life, durable or not. */
  final List<Revision.Life> lives = new ArrayList<>();

  /** The changes that name its owners and leave its value as it is, by those owners. */
  final Map<Set<String>, Change> ownersOnly = new HashMap<>();

  /** Whether some call may rightly have stored the template as it is. */
  boolean mayHoldTemplate;

  /** Whether any body has tried to delete it. */
  boolean mayBeDeleted;

  /** When its latest erasure was done; {@link Model#NEVER} during one; negative with none. */
  long erasedUntil = -1;

  long erasingSince;

  /** When the latest erasure that is done began, and when it was done. */
  long erasedFrom;

  long erasedAt = Model.NEVER;

  Account(ProfileId id) {
    this.id = id;
  }

  /**
   * A revision that was durable at that moment, and that neither the seen one nor the end of its
   * life covers.
   */
  @Nullable Revision missedBy(@Nullable Revision seen, long moment) {
    for (Revision.Life life : lives) {
      Revision due = life.tipAt(moment);
      if (due != null && !due.leadsTo(seen) && !mayHaveEnded(life, seen)) {
        return due;
      }
    }
    return null;
  }

  /** Whether an erasure or a deletion may be why a reader saw nothing of this life. */
  boolean mayHaveEnded(Revision.Life life, @Nullable Revision seen) {
    return (seen == null || seen.life != life)
        && (mayBeErasedSince(life.bornAt) || !life.possibleDeletions().isEmpty());
  }

  boolean mayBeErasedSince(long moment) {
    return erasedUntil > moment;
  }
}
