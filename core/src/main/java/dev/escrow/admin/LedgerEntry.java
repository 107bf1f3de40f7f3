package dev.escrow.admin;

import dev.escrow.Changes;
import dev.escrow.ProfileId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A committed transaction. Immutable.
 *
 * @param id the game's id or a generated one; empty once a party has been erased
 * @param time by the clock of the server that ran it
 */
public record LedgerEntry(
    Kind kind, Optional<String> id, Instant time, Optional<String> memo, List<Party> parties) {
  /** What started a transaction. */
  public enum Kind {
    /** A call to {@code atomic}, whose body may have sent mail too. */
    TRANSACTION,
    /** The grant of a purchase. */
    RECEIPT,
    /** A message from no profile. */
    MAIL_SENT,
    /** A profile took messages from its inbox. */
    MAIL_CLAIMED,
    /** An operator stored a profile from a file. */
    IMPORT,
    /** A profile went back to a checkpoint. The memo gives the time that was asked for. */
    RESTORE,
    /** A transaction or a receipt was taken back. The memo is its id. */
    UNDO
  }

  /**
   * A profile that a transaction changed or read.
   *
   * @param profile empty once erased
   * @param inbox whether its inbox took part, rather than the profile itself
   * @param owners as they were then
   * @param changes what the transaction did to it; an inbox's messages are texts in {@code
   *     /letters}
   */
  public record Party(
      Optional<ProfileId> profile, boolean inbox, List<String> owners, Changes changes) {}
}
