package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.HistoryPage;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.ReceiptPointer;
import dev.escrow.internal.text.Texts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One address's transactions, a page at a time: those that its links reach, and then the receipts
 * beyond the first link whose record has been pruned.
 */
final class History {
  /**
   * Where a page starts. Any thread.
   *
   * @param link the next link, or null among the receipts
   * @param receipt the order of the next receipt, or null among the links
   */
  record Cursor(@Nullable Link link, @Nullable String receipt) {
    private static final String RECEIPTS = "receipts:";

    static Cursor parse(String text) {
      int split = text.indexOf(':');
      if (Texts.isKey(text) && text.startsWith(RECEIPTS)) {
        return new Cursor(null, text.substring(RECEIPTS.length()));
      }
      if (split < 0 || !Texts.isKey(text) || !Journal.isJournal(text.substring(0, split))) {
        throw new IllegalArgumentException("not a cursor of a history: " + Texts.quote(text));
      }
      return new Cursor(new Link(text.substring(0, split), text.substring(split + 1)), null);
    }

    String text() {
      return link == null ? RECEIPTS + receipt : link.journal() + ":" + link.attempt();
    }
  }

  record Page(List<Recorded> records, @Nullable Cursor next, boolean pruned) {
    HistoryPage describe() {
      return new HistoryPage(
          records.stream().map(Recorded::describe).toList(),
          Optional.ofNullable(next).map(Cursor::text),
          pruned);
    }
  }

  private final Job job;
  private final Ledger ledger;
  private final Address address;
  private @Nullable CompletableFuture<List<ReceiptPointer>> unlinked;

  History(Job job, Address address) {
    this.job = job;
    this.ledger = new Ledger(job);
    this.address = address;
  }

  /** With no cursor, it starts at the newest transaction, which may be a committed pending. */
  CompletableFuture<Page> page(int limit, @Nullable Cursor from) {
    if (from == null) {
      return newest().thenCompose(link -> pageFrom(link, limit));
    }
    return from.link == null
        ? withReceipts(new ArrayList<>(), limit, from.receipt)
        : pageFrom(from.link, limit);
  }

  CompletableFuture<Page> pageFrom(@Nullable Link first, int limit) {
    List<Recorded> found = new ArrayList<>();
    return ledger
        .walk(address, first, link -> found.size() < limit, found::add)
        .thenCompose(
            end -> {
              Cursor next = end.next() == null ? null : new Cursor(end.next(), null);
              return end.pruned()
                  ? withReceipts(found, limit, null)
                  : completedFuture(new Page(found, next, false));
            });
  }

  private CompletableFuture<Page> withReceipts(
      List<Recorded> found, int limit, @Nullable String from) {
    return unlinkedReceipts()
        .thenCompose(
            all -> {
              List<ReceiptPointer> left =
                  all.stream()
                      .filter(it -> from == null || it.order().compareTo(from) <= 0)
                      .toList();
              int taken = Math.min(left.size(), limit - found.size());
              Cursor next = taken < left.size() ? new Cursor(null, left.get(taken).order()) : null;
              return job.each(left.subList(0, taken), 1, it -> addReceipt(it, found))
                  .thenApply(read -> new Page(found, next, true));
            });
  }

  private CompletableFuture<Void> addReceipt(ReceiptPointer pointer, List<Recorded> found) {
    return ledger
        .read(pointer.link())
        .thenAccept(
            receipt ->
                receipt
                    .filter(it -> it.entry().memberAt(address).isPresent())
                    .ifPresent(found::add));
  }

  /** Clocks differ, so only the links can tell which receipts have been listed already. */
  private CompletableFuture<List<ReceiptPointer>> unlinkedReceipts() {
    if (unlinked == null) {
      unlinked = new Receipts(job).of(address).thenCompose(this::withoutLinked);
    }
    return unlinked;
  }

  private CompletableFuture<List<ReceiptPointer>> withoutLinked(List<ReceiptPointer> pointers) {
    Map<Link, ReceiptPointer> left = new LinkedHashMap<>();
    pointers.forEach(pointer -> left.put(pointer.link(), pointer));
    return newest()
        .thenCompose(
            link ->
                ledger.walk(address, link, any -> !left.isEmpty(), it -> left.remove(it.link())))
        .thenApply(end -> List.copyOf(left.values()));
  }

  private CompletableFuture<@Nullable Link> newest() {
    return new Heads(job)
        .read(address)
        .thenCompose(
            head ->
                head.isEmpty()
                    ? completedFuture(null)
                    : job.reader(address).resolve(head.get()).thenApply(it -> it.content().last()));
  }
}
