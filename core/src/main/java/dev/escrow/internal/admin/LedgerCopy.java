package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stores the transactions of an export in a table that lacks them, so that their ids stay used. A
 * record that this table has decided is never changed, and neither is what an erasure redacted.
 */
record LedgerCopy(Job job) {

  /** Stores one address's history, newest first, and links each transaction to the one before. */
  CompletableFuture<Void> history(Address address, List<Recorded> history) {
    return job.each(
        IntStream.range(0, history.size()).boxed().toList(),
        at -> {
          Link previous = at + 1 < history.size() ? history.get(at + 1).link() : null;
          return store(history.get(at), entry -> linked(entry, address, previous));
        });
  }

  /** Stores one transaction, which its parties' histories may link up later. */
  CompletableFuture<Void> transaction(Recorded record) {
    return store(record, UnaryOperator.identity());
  }

  private CompletableFuture<Void> store(Recorded record, UnaryOperator<Entry> link) {
    Key key = Journal.key(record.link().journal());
    return job.send(StorageCall.read(key))
        .thenCompose(stored -> write(record, link, stored.orElse(null)))
        .thenCompose(done -> done ? Futures.done() : store(record, link));
  }

  /** False means that the record has changed since it was read. */
  private CompletableFuture<Boolean> write(
      Recorded record, UnaryOperator<Entry> link, @Nullable Item stored) {
    Proposal commit =
        Journal.commit(record.link(), link.apply(record.entry()), job.random().epoch());
    if (stored == null) {
      return job.send(StorageCall.write(commit.applyTo(null), Condition.ABSENT));
    }
    Recorded known = Recorded.in(stored).orElse(null);
    if (known == null) {
      // The record holds rulings, which pruning must keep for as long as if they were new.
      long now = job.now().toEpochMilli();
      Proposal touching =
          new Proposal(
              commit.key(), commit.attempt(), commit.entry(), commit.epoch(), commit.format(), now);
      return job.send(StorageCall.decide(touching)).thenApply(decided -> true);
    }
    Entry linked = link.apply(withChangesOf(record.entry(), known.entry()));
    return known.entry().copied()
            && known.link().equals(record.link())
            && !linked.equals(known.entry())
        ? job.send(
            StorageCall.write(
                Journal.withEntry(stored, linked), Condition.exactly(stored.version())))
        : completedFuture(true);
  }

  /** The export of one profile holds only its own changes, so each party's may bring more. */
  private static Entry withChangesOf(Entry incoming, Entry known) {
    List<Entry.Member> members = new ArrayList<>(known.members());
    members.replaceAll(
        it ->
            it.address() == null || !it.changes().equals(ChangeLog.ABSENT)
                ? it
                : incoming.memberAt(it.address()).map(same -> it.with(same.changes())).orElse(it));
    return known.with(known.id(), known.memo(), members);
  }

  private static Entry linked(Entry entry, Address address, @Nullable Link previous) {
    List<Entry.Member> members =
        entry.members().stream()
            .map(
                it ->
                    address.equals(it.address()) && it.previous() == null
                        ? new Entry.Member(
                            address, it.named(), it.owners(), previous, it.changes(), it.event())
                        : it)
            .toList();
    return entry.with(entry.id(), entry.memo(), members);
  }
}
