package dev.escrow.internal.admin;

import dev.escrow.ProfileId;
import dev.escrow.admin.HistoryPage;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.internal.async.Futures;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Entry;
import dev.escrow.internal.record.Head;
import dev.escrow.internal.record.Journal;
import dev.escrow.internal.record.Link;
import dev.escrow.storage.Item;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One export. It reads several profiles at a time, and writes them in turn. */
final class Exporter {
  private static final int HISTORY_PAGE = 200;

  /** A profile and its inbox, each with the first page of its history. */
  private record Fetched(Part profile, Part inbox) {
    ProfileId id() {
      return profile.stored.address().id();
    }
  }

  private record Part(Stored stored, HistoryPage history) {}

  private interface Output {
    void write() throws IOException;
  }

  private final Job job;
  private final Ledger ledger;
  private final ExportWriter writer;
  private Consumer<String> onRecordRead = partition -> {};
  private long written;

  Exporter(Job job, OutputStream out) {
    this.job = job;
    this.ledger = new Ledger(job);
    this.writer = new ExportWriter(out);
  }

  CompletableFuture<Long> profile(ProfileId id) {
    return document(() -> export(List.of(id), fetched -> true));
  }

  /** An inbox stands for its profile only while that has no data, so that none comes twice. */
  CompletableFuture<Long> store(String store) {
    Set<ProfileId> byInbox = new HashSet<>();
    Predicate<Fetched> unsaved = it -> it.profile.stored.document() == null && byInbox.add(it.id());
    return document(
        () ->
            job.scan(
                "",
                Address.HEAD,
                page ->
                    export(saved(page, store, false), it -> !byInbox.contains(it.id()))
                        .thenCompose(done -> export(saved(page, store, true), unsaved))));
  }

  /** Keeps in memory only the keys of the owner's own profiles and transactions. */
  CompletableFuture<Long> owner(String owner) {
    Set<ProfileId> owned = new HashSet<>();
    Set<String> inHistories = new HashSet<>();
    onRecordRead = inHistories::add;
    Predicate<Fetched> isOwned =
        it -> it.profile.stored.owners().contains(owner) && owned.add(it.id());
    Predicate<Entry.Member> isTheirs =
        it ->
            it.owners().contains(owner)
                || (it.address() != null && owned.contains(it.address().id()));
    return document(
        () ->
            Ownership.candidates(
                    job,
                    owner,
                    unreadable -> {
                      throw unreadable;
                    })
                .thenCompose(ids -> export(List.copyOf(ids), isOwned))
                .thenCompose(done -> otherTransactions(inHistories, isTheirs)));
  }

  private CompletableFuture<Long> document(Supplier<CompletableFuture<Void>> body) {
    Instant now = job.now();
    return output(() -> writer.begin(now))
        .thenCompose(begun -> body.get())
        .thenCompose(done -> output(writer::end))
        .thenApply(ended -> written);
  }

  private static List<ProfileId> saved(List<Item> page, String store, boolean inboxes) {
    return page.stream()
        .filter(Head::holdsData)
        .flatMap(item -> Heads.addressOfHead(item).stream())
        .filter(address -> address.inbox() == inboxes && address.id().store().equals(store))
        .map(Address::id)
        .toList();
  }

  /** Each lane writes before it fetches again, so few profiles are in memory at once. */
  private CompletableFuture<Void> export(List<ProfileId> ids, Predicate<Fetched> wanted) {
    Queue<CompletableFuture<Void>> lastTurn = new ArrayDeque<>(List.of(Futures.done()));
    return job.each(
        ids,
        id -> {
          CompletableFuture<Void> turn =
              fetch(Address.profile(id))
                  .thenCombine(fetch(Address.inboxOf(id)), Fetched::new)
                  .thenCombine(lastTurn.remove(), (fetched, myTurn) -> fetched)
                  .thenCompose(it -> exists(it) && wanted.test(it) ? write(it) : Futures.done());
          lastTurn.add(turn);
          return turn;
        });
  }

  private static boolean exists(Fetched fetched) {
    return fetched.profile.stored.document() != null || fetched.inbox.stored.document() != null;
  }

  private CompletableFuture<Part> fetch(Address address) {
    return Stored.read(job.host(), address)
        .thenCompose(
            stored ->
                ledger
                    .history(address, HISTORY_PAGE, stored.last(), onRecordRead)
                    .thenApply(history -> new Part(stored, history)));
  }

  private CompletableFuture<Void> write(Fetched fetched) {
    written++;
    return output(() -> writer.beginProfile(fetched.profile.stored, fetched.inbox.stored))
        .thenCompose(begun -> writeHistory("history", fetched.profile))
        .thenCompose(done -> writeHistory("inboxHistory", fetched.inbox))
        .thenCompose(done -> output(writer::endProfile));
  }

  private CompletableFuture<Void> writeHistory(String name, Part part) {
    if (part.stored.document() == null) {
      return Futures.done();
    }
    return output(() -> writer.beginList(name))
        .thenCompose(begun -> writeFrom(part.stored.address(), part.history))
        .thenCompose(done -> output(writer::endList));
  }

  private CompletableFuture<Void> writeFrom(Address address, HistoryPage page) {
    Link next = page.next().map(Ledger::parseCursor).orElse(null);
    return output(() -> writer.write(page.entries()))
        .thenCompose(
            done ->
                next == null
                    ? Futures.done()
                    : ledger
                        .history(address, HISTORY_PAGE, next, onRecordRead)
                        .thenCompose(older -> writeFrom(address, older)));
  }

  /** A party that was only read is in no history, and nor is a former owner. */
  private CompletableFuture<Void> otherTransactions(
      Set<String> inHistories, Predicate<Entry.Member> isTheirs) {
    Function<List<Item>, CompletableFuture<?>> visit =
        page -> {
          List<LedgerEntry> found = new ArrayList<>();
          for (Item item : page) {
            String partition = item.key().partition();
            if (Journal.isJournal(partition) && !inHistories.contains(partition)) {
              Entry entry = Journal.parse(item, null).entry();
              if (entry != null && entry.members().stream().anyMatch(isTheirs)) {
                found.add(Ledger.describe(partition, entry));
              }
            }
          }
          written += found.size();
          return output(() -> writer.write(found));
        };
    return output(writer::endList)
        .thenCompose(ended -> output(() -> writer.beginList("otherTransactions")))
        .thenCompose(begun -> job.scan("", Journal.SORT, visit));
  }

  /** The stream may block, so the loop never touches it. */
  private CompletableFuture<Void> output(Output output) {
    return job.host()
        .loop()
        .perform(
            () -> {
              try {
                output.write();
              } catch (IOException failure) {
                throw new UncheckedIOException(failure);
              }
            });
  }
}
