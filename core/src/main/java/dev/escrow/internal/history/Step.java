package dev.escrow.internal.history;

import dev.escrow.Change;
import dev.escrow.Changes;
import dev.escrow.Conflict;
import dev.escrow.ProfileId;
import dev.escrow.internal.diff.Replay;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A committed transaction, as one of its parties saw it. Immutable. */
record Step(Link link, Entry entry, ProfileId profile, Entry.Member member) {
  boolean isUndo() {
    return link.journal().startsWith(Journal.UNDOS);
  }

  /** The partition of the journal record that an undo of this would have. */
  String undoPartition() {
    return Journal.partitionOfUndo(link.attempt());
  }

  boolean isRestoreByHand() {
    return entry.restoration() != null && entry.restoration().byHand();
  }

  /** How many migrations the party's data had had. */
  int level() {
    return member.changes().migrations();
  }

  /** Workers only. */
  Changes changes() {
    return member.changes().read();
  }

  /** Whether the transaction left this party's data as it was. */
  boolean wasOnlyRead() {
    return member.changes().isEmpty();
  }

  /** The conflict that stands for changes that the ledger does not have, if it does not. */
  Optional<Conflict> unlessKept() {
    return switch (member.changes().status()) {
      case KEPT -> Optional.empty();
      case TOO_LARGE -> Optional.of(notKept("the changes were too large to keep"));
      case TURNED_OFF, ABSENT -> Optional.of(notKept("the changes were not recorded"));
    };
  }

  Conflict conflict(Conflict.Kind kind, String message) {
    return conflict(kind, Optional.empty(), message);
  }

  Conflict conflict(Replay.Misfit misfit) {
    Optional<Change> change = Optional.of(misfit.change());
    return switch (misfit.problem()) {
      case MISSING -> conflict(Conflict.Kind.MISSING, change, "it is not there");
      case DIFFERENT ->
          conflict(
              Conflict.Kind.DIFFERENT,
              change,
              "another value is there, and the path was not named as a quantity");
      case SHIFTED ->
          conflict(Conflict.Kind.DIFFERENT, change, "it would move other quantities in the list");
      case AMBIGUOUS -> conflict(Conflict.Kind.AMBIGUOUS, change, "several elements could be it");
      case NEGATIVE -> conflict(Conflict.Kind.NEGATIVE, change, "it would fall below zero");
    };
  }

  private Conflict notKept(String message) {
    return conflict(Conflict.Kind.CHANGES_NOT_KEPT, message);
  }

  private Conflict conflict(Conflict.Kind kind, Optional<Change> change, String message) {
    List<ProfileId> others =
        entry.members().stream()
            .map(Entry.Member::address)
            .filter(Objects::nonNull)
            .map(Address::id)
            .filter(id -> !id.equals(profile))
            .distinct()
            .toList();
    return new Conflict(kind, profile, Optional.ofNullable(entry.id()), change, others, message);
  }

  /** A conflict that is about no one transaction. */
  static Conflict conflictOf(ProfileId profile, Conflict.Kind kind, String message) {
    return new Conflict(kind, profile, Optional.empty(), Optional.empty(), List.of(), message);
  }
}
