package dev.escrow;

import java.util.List;
import java.util.Optional;

/**
 * Something that a restore or an undo cannot do without guessing. Immutable.
 *
 * @param transaction the id of the transaction concerned, unless there is none or it was erased
 * @param change the change that does not fit, with its path and its values
 * @param counterparties the transaction's other parties, who received what this profile gave. A
 *     recipient of mail is one.
 * @param message says what is wrong, for a person; it holds no profile data
 */
public record Conflict(
    Kind kind,
    ProfileId profile,
    Optional<String> transaction,
    Optional<Change> change,
    List<ProfileId> counterparties,
    String message) {
  /** What is in the way. */
  public enum Kind {
    /** An element or a value that was given away or changed is not there. */
    MISSING,
    /** A value that was not named as a quantity is not the one that the transaction found. */
    DIFFERENT,
    /** Several elements could be the one that the transaction edited. */
    AMBIGUOUS,
    /** A quantity would fall below zero. */
    NEGATIVE,
    /** No value is known for that time. */
    NO_CHECKPOINT,
    /** The profile has been deleted or erased since. */
    DELETED,
    /** The transaction's changes were too large to keep, or were not recorded. */
    CHANGES_NOT_KEPT,
    /** The ledger no longer reaches back that far. */
    PRUNED,
    /** An import replaced the profile. */
    IMPORT,
    /** A restore replaced the profile. One that had no conflict is in the way of nothing else. */
    RESTORE,
    /** The transaction sent or claimed mail, so it cannot be undone. */
    MAIL,
    /** The transaction gave a profile other owners, so it cannot be undone. */
    OWNERS,
    /** The data has had a migration that cannot be crossed here. */
    MIGRATION,
    /** The store would refuse the result, or the operator's tool cannot tell that it would not. */
    INVALID_RESULT
  }

  /** The JSON Pointer of the change that does not fit. */
  public Optional<String> path() {
    return change.map(Change::path);
  }
}
