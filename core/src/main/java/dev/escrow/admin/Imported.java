package dev.escrow.admin;

import dev.escrow.ProfileId;
import java.util.List;

/**
 * What became of one profile in a file, or of its inbox. Immutable.
 *
 * @param inbox whether this is about the inbox, which is imported only if it was edited or is gone
 * @param changes for a person, the first values that were written, each beside what it replaced
 */
public record Imported(ProfileId profile, boolean inbox, Status status, List<String> changes) {
  /** How an import ended. */
  public enum Status {
    /** It now holds what the file says. */
    WRITTEN,
    /** It already held that. */
    UNCHANGED,
    /** Refused: it has changed since the export. */
    CHANGED,
    /** Refused: it was exported, and nothing is saved under its key now. */
    GONE,
    /** Refused: a live server holds it, or it is being erased. */
    LOCKED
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
