package dev.escrow.admin;

import dev.escrow.ProfileId;
import java.util.Optional;

/**
 * Something amiss in the table. Immutable.
 *
 * @param profile the profile concerned, or whose inbox is
 * @param description one line that is safe to print, and holds no profile data
 */
public record Finding(Kind kind, Optional<ProfileId> profile, String description) {
  /** The kinds of problem. Servers cope with every repairable kind except a split transaction. */
  public enum Kind {
    /** A server's beat has stopped, and its presence record is still there. */
    DEAD_SERVER(true),
    /** A lock names a dead server. */
    DEAD_LOCK(true),
    /** A profile has an unsettled transaction, and no live holder to settle it. */
    DANGLING_PENDING(true),
    /** A stored part of large data that no profile names, or ever will. */
    ORPHAN_CHUNK(true),
    /** A request to a dead server, or its place in line for a lock. */
    STALE_NOTE(true),
    /**
     * A table backup holds only part of a transaction, which can be completed from its drafts or
     * its recorded changes.
     */
    SPLIT_TRANSACTION(true),
    /** As {@link #SPLIT_TRANSACTION}, but something is missing, which the description names. */
    INCOMPLETE_TRANSACTION(false),
    /** An erasure is running, or has stopped half way. Run it again. */
    UNFINISHED_ERASURE(false),
    /** A profile's data is damaged or lacks a chunk. Import a good copy. */
    DAMAGED_DATA(false),
    /**
     * A record is damaged, or has a newer format. A damaged head can be erased or imported over.
     */
    UNREADABLE_RECORD(false),
    /**
     * A server has left a message in an inbox, or the message's migrations disagree with its
     * recipient's.
     */
    UNCLAIMED_MAIL(false);

    private final boolean repairable;

    Kind(boolean repairable) {
      this.repairable = repairable;
    }

    /** Whether {@link Admin#repair} mends it. */
    public boolean repairable() {
      return repairable;
    }
  }
}
