package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.HistoryPage;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.internal.holding.Viewer;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Entry;
import dev.escrow.internal.record.Journal;
import dev.escrow.internal.record.Link;
import dev.escrow.internal.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads journal records as the ledger. */
final class Ledger {
  private static final char CURSOR_SEPARATOR = ':';

  private final Job job;

  Ledger(Job job) {
    this.job = job;
  }

  CompletableFuture<Optional<LedgerEntry>> entry(String partition) {
    return read(partition)
        .thenApply(journal -> journal.map(Journal::entry).map(it -> describe(partition, it)));
  }

  /** A page from the newest transaction, which may be a pending that has committed. */
  CompletableFuture<HistoryPage> history(Address address, int limit) {
    return new Heads(job)
        .read(address)
        .thenCompose(
            head ->
                head.isEmpty()
                    ? history(address, limit, null)
                    : new Viewer(job.host(), address)
                        .settle(head.get())
                        .thenCompose(it -> history(address, limit, it.content().last())));
  }

  CompletableFuture<HistoryPage> history(Address address, int limit, @Nullable Link from) {
    return history(address, limit, from, link -> {});
  }

  /** Also tells which records the page is made of. */
  CompletableFuture<HistoryPage> history(
      Address address, int limit, @Nullable Link from, Consumer<String> partitions) {
    return walk(address, limit, from, new ArrayList<>(), partitions);
  }

  /** Any thread. */
  static Link parseCursor(String cursor) {
    int split = cursor.indexOf(CURSOR_SEPARATOR);
    if (split < 0 || !Texts.isKey(cursor) || !Journal.isJournal(cursor.substring(0, split))) {
      throw new IllegalArgumentException("not a cursor of a history: " + Texts.quote(cursor));
    }
    return new Link(cursor.substring(0, split), cursor.substring(split + 1));
  }

  static LedgerEntry describe(String partition, Entry entry) {
    return new LedgerEntry(
        kindOf(partition, entry),
        Optional.ofNullable(entry.id()),
        entry.time(),
        Optional.ofNullable(entry.memo()),
        entry.members().stream().map(Ledger::describe).toList());
  }

  private CompletableFuture<HistoryPage> walk(
      Address address,
      int limit,
      @Nullable Link link,
      List<LedgerEntry> found,
      Consumer<String> partitions) {
    if (link == null || found.size() == limit) {
      Optional<String> next =
          Optional.ofNullable(link).map(it -> it.journal() + CURSOR_SEPARATOR + it.attempt());
      return completedFuture(new HistoryPage(List.copyOf(found), next, false));
    }
    return read(link.journal())
        .thenCompose(
            journal -> {
              // Another winner means that the record was pruned, and its id used again.
              Optional<Entry> entry =
                  journal.filter(it -> it.wonBy(link.attempt())).map(Journal::entry);
              Optional<Entry.Member> member = entry.flatMap(it -> memberOf(it, address));
              if (member.isEmpty()) {
                return completedFuture(
                    new HistoryPage(List.copyOf(found), Optional.empty(), entry.isEmpty()));
              }
              found.add(describe(link.journal(), entry.orElseThrow()));
              partitions.accept(link.journal());
              return walk(address, limit, member.get().previous(), found, partitions);
            });
  }

  private CompletableFuture<Optional<Journal>> read(String partition) {
    return job.host().sender(null).readJournal(partition);
  }

  private static Optional<Entry.Member> memberOf(Entry entry, Address address) {
    return entry.members().stream().filter(it -> address.equals(it.address())).findAny();
  }

  /** The game cannot name an inbox, so a named one is Escrow's own doing. */
  private static LedgerEntry.Kind kindOf(String partition, Entry entry) {
    if (partition.startsWith(Journal.RECEIPTS)) {
      return LedgerEntry.Kind.RECEIPT;
    }
    if (entry.members().stream().noneMatch(it -> it.named() && isInbox(it))) {
      return LedgerEntry.Kind.TRANSACTION;
    }
    return entry.members().size() == 1 ? LedgerEntry.Kind.MAIL_SENT : LedgerEntry.Kind.MAIL_CLAIMED;
  }

  private static LedgerEntry.Party describe(Entry.Member member) {
    return new LedgerEntry.Party(
        Optional.ofNullable(member.address()).map(Address::id), isInbox(member), member.owners());
  }

  private static boolean isInbox(Entry.Member member) {
    return !member.named() || (member.address() != null && member.address().inbox());
  }
}
