package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.admin.LedgerEntry;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.storage.Item;
import java.util.Optional;

/** A committed transaction: its winning attempt, and its entry. */
public record Recorded(Link link, Entry entry) {
  /** The transaction in an item of the table, if that is a journal record with a winner. */
  public static Optional<Recorded> in(Item item) {
    return isJournalRecord(item)
        ? of(item.key().partition(), Journal.parse(item, null))
        : Optional.empty();
  }

  static Optional<Recorded> of(String partition, Journal journal) {
    return Optional.ofNullable(journal.entry())
        .map(entry -> new Recorded(new Link(partition, requireNonNull(journal.winner())), entry));
  }

  /** Another program's item may share a prefix with the journal, so the whole key counts. */
  static boolean isJournalRecord(Item item) {
    return Journal.isJournal(item.key().partition()) && item.key().sort().equals(Journal.SORT);
  }

  /** The game cannot name an inbox, so a named one is Escrow's own doing. */
  LedgerEntry.Kind kind() {
    if (link.journal().startsWith(Journal.RECEIPTS)) {
      return LedgerEntry.Kind.RECEIPT;
    }
    if (link.journal().startsWith(Journal.UNDOS)) {
      return LedgerEntry.Kind.UNDO;
    }
    if (entry.restoration() != null) {
      return LedgerEntry.Kind.RESTORE;
    }
    if (entry.byOperator()) {
      return LedgerEntry.Kind.IMPORT;
    }
    if (entry.members().stream().noneMatch(it -> it.named() && isInbox(it))) {
      return LedgerEntry.Kind.TRANSACTION;
    }
    return entry.members().size() == 1 ? LedgerEntry.Kind.MAIL_SENT : LedgerEntry.Kind.MAIL_CLAIMED;
  }

  /** Whether it involved nobody but one profile and its own inbox. */
  boolean isClaimOrImport() {
    return kind() == LedgerEntry.Kind.IMPORT || kind() == LedgerEntry.Kind.MAIL_CLAIMED;
  }

  public LedgerEntry describe() {
    return new LedgerEntry(
        kind(),
        Optional.ofNullable(entry.id()),
        entry.time(),
        Optional.ofNullable(entry.memo()),
        entry.members().stream().map(Recorded::describe).toList());
  }

  private static LedgerEntry.Party describe(Entry.Member member) {
    return new LedgerEntry.Party(
        Optional.ofNullable(member.address()).map(Address::id),
        isInbox(member),
        member.owners(),
        member.changes().read());
  }

  private static boolean isInbox(Entry.Member member) {
    return !member.named() || (member.address() != null && member.address().inbox());
  }
}
