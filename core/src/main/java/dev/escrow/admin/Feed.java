package dev.escrow.admin;

import dev.escrow.internal.admin.Recorded;
import dev.escrow.internal.format.Journal;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Picks the ledger's new entries out of a table's stream of writes. Any thread. */
public final class Feed {
  private Feed() {}

  /**
   * The transaction that this write committed, if it did. Exactly one write commits each, and an
   * entry that an import copied from another table is not new.
   *
   * @param before null if the write created the item
   * @param after null if the write deleted the item
   * @throws dev.escrow.error.EscrowException if the record is damaged, or has a newer format
   */
  public static Optional<LedgerEntry> committedBy(@Nullable Item before, @Nullable Item after) {
    return after == null || (before != null && before.fields().containsKey(Proposal.WINNER))
        ? Optional.empty()
        : Recorded.in(after).filter(it -> !it.entry().copied()).map(Recorded::describe);
  }

  /** Whether an item with this key can hold an entry, so that others need not be decoded. */
  public static boolean concerns(Key key) {
    return Journal.isJournal(key.partition()) && key.sort().equals(Journal.SORT);
  }
}
