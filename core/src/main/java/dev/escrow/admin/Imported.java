package dev.escrow.admin;

import dev.escrow.ProfileId;
import java.util.List;

/**
 * What became of one profile in a file, or of its inbox. The two are written or refused together.
 * Immutable.
 *
 * @param inbox whether this is about the inbox, which has a result only if the import concerns it
 * @param changes for a person, every value that was written, each beside what it replaced
 * @param undone the trades, receipts and mail since the export, newest first, whose effect on it is
 *     or would be undone
 * @param undoneUnlisted whether there may be more of those, which were pruned or are too many
 */
public record Imported(
    ProfileId profile,
    boolean inbox,
    Status status,
    List<String> changes,
    List<LedgerEntry> undone,
    boolean undoneUnlisted) {
  /** How an import ended. */
  public enum Status {
    /** It now holds what the file says. */
    WRITTEN,
    /** It already held that. */
    UNCHANGED,
    /** Refused: it has changed since the export, or since the {@link ImportPlan} was made. */
    CHANGED,
    /** Refused: it was exported, and nothing is saved under its key now. */
    GONE,
    /** Refused: a live server holds it, or it is being erased. */
    LOCKED,
    /** Refused: it would undo transactions, which takes {@link Overwrite#TRANSACTIONS}. */
    WOULD_UNDO
  }

  /** Whether storage now differs from the file. */
  public boolean refused() {
    return status != Status.WRITTEN && status != Status.UNCHANGED;
  }

  /** Leaves out the changes, so that it is safe to log. */
  @Override
  public String toString() {
    return (inbox ? "the inbox of " : "") + profile + ": " + status;
  }
}
