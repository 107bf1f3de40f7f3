package dev.escrow.admin;

import dev.escrow.ProfileId;

/**
 * What became of one profile in a file, or of its inbox. Immutable.
 *
 * @param inbox whether this is about the inbox, which is imported only if it was edited or is gone
 */
public record Imported(ProfileId profile, boolean inbox, Status status) {
  /** How an import ended. */
  public enum Status {
    /** It now holds what the file says. */
    WRITTEN,
    /** It already held that. */
    UNCHANGED,
    /** Refused: it has changed or gone since the export. */
    CHANGED,
    /** Refused: a live server holds it, or it is being erased. */
    LOCKED
  }

  /** Whether storage now differs from the file. */
  public boolean refused() {
    return status == Status.CHANGED || status == Status.LOCKED;
  }
}
