package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.admin.Admin;
import dev.escrow.admin.Finding;
import dev.escrow.admin.TableRestore;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Item;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A whole check or repair. It finds the transactions that a table backup caught half way, and has
 * them completed before the {@link Inspection} settles any pending that has no winner: ruling out a
 * draft whose record was lost would split its transaction for good.
 */
final class Splits {
  private final Job job;
  private final TableRestore restore;
  private final Consumer<Finding> findings;
  private final Instant since;
  private final ChainSums sums = new ChainSums(this::isRecent);
  private final Inspection inspection;

  /** The abandoned pendings that have no winner, which the inspection has yet to settle. */
  private final Map<Link, List<Address>> undecided = new LinkedHashMap<>();

  private final Map<Address, Chain> chains = new TreeMap<>();

  /** Heads that only a scan can show, since the adapter refuses to read them. */
  private final Set<Address> foreign = new HashSet<>();

  /** Links that surviving records have, each of which shows that its transaction committed. */
  private final Set<Link> linkedTo = new HashSet<>();

  Splits(Job job, TableRestore restore, Consumer<Finding> findings) {
    this.job = job;
    this.restore = restore;
    this.findings = findings;
    // A day short of what pruning keeps, so that none that runs meanwhile can be mistaken for loss.
    this.since =
        restore.backupTime().orElse(job.now()).minus(Admin.SHORTEST_RETENTION.minusDays(1));
    this.inspection = new Inspection(job, findings, true, this::spare);
  }

  /** Returns the number of items in the table. */
  CompletableFuture<Long> run() {
    return inspection
        .run(page -> job.each(page, item -> orUnreadable(() -> sum(item))))
        .thenCompose(
            scanned -> {
              long items = job.scanned();
              return investigate()
                  .thenCompose(
                      done ->
                          job.each(
                              undecided.values().stream().flatMap(List::stream).toList(),
                              inspection::settle))
                  .thenApply(done -> items);
            });
  }

  private boolean isRecent(Link link) {
    return link.stamp().filter(it -> it.time().isAfter(since)).isPresent();
  }

  /** Pruning keeps what is recent, and whatever a pending names. */
  private boolean cannotBePruned(Link link) {
    return isRecent(link) || undecided.containsKey(link);
  }

  private CompletableFuture<Boolean> spare(Address address, Link pending) {
    return new Ledger(job)
        .read(pending)
        .thenApply(
            won ->
                won.isEmpty()
                    && undecided.computeIfAbsent(pending, any -> new ArrayList<>()).add(address));
  }

  private CompletableFuture<?> sum(Item item) {
    Recorded.in(item).ifPresent(sums::add);
    Address address = Heads.addressOfHead(item).orElse(null);
    if (address == null) {
      return Futures.done();
    }
    if (Heads.isForeign(item)) {
      foreign.add(address);
    }
    Content content = Head.parse(address, item).content();
    Link pending = content.pending() == null ? null : content.pending().link();
    CompletableFuture<Boolean> won =
        pending == null
            ? completedFuture(false)
            : new Ledger(job).read(pending).thenApply(Optional::isPresent);
    return won.thenAccept(it -> sums.add(address, it ? pending : content.last()));
  }

  /** Release 0.1.0 did not stamp its attempts, so the sums know nothing of those. */
  private CompletableFuture<Void> investigate() {
    if (sums.suspectsNobody() && undecided.keySet().stream().allMatch(this::isRecent)) {
      return Futures.done();
    }
    undecided.values().forEach(parties -> parties.forEach(this::chainOf));
    return job.scan("", "", page -> job.each(page, item -> orUnreadable(() -> collect(item))))
        .thenRun(() -> chains.keySet().removeAll(foreign))
        .thenCompose(listed -> job.each(List.copyOf(chains.values()), this::read))
        .thenCompose(
            read ->
                new Mending(job, restore.quantities(), inspection.servers(), chains, findings)
                    .run(linkedTo))
        .thenAccept(doubtful -> doubtful.forEach(undecided::remove));
  }

  private CompletableFuture<?> collect(Item item) {
    Recorded.in(item).ifPresent(this::collect);
    Heads.addressOfHead(item)
        .filter(
            it -> sums.suspects(it) || undecided.containsKey(Head.parse(it, item).content().last()))
        .ifPresent(this::chainOf);
    return Futures.done();
  }

  private void collect(Recorded record) {
    for (Entry.Member member : record.entry().members()) {
      Address address = member.address();
      if (address != null && undecided.containsKey(member.previous())) {
        linkedTo.add(member.previous());
        chainOf(address);
      }
      if (address != null
          && sums.suspects(address)
          && isRecent(record.link())
          && member.changes().wasWritten()
          && !record.entry().copied()) {
        chainOf(address).list(record);
      }
    }
  }

  private Chain chainOf(Address address) {
    return chains.computeIfAbsent(address, any -> new Chain(job, address, this::cannotBePruned));
  }

  private CompletableFuture<?> read(Chain chain) {
    return orUnreadable(
        () ->
            chain
                .read()
                .whenComplete(
                    (read, failure) -> {
                      if (failure != null) {
                        chains.remove(chain.address());
                      }
                    }));
  }

  /** The inspection reports what cannot be read. */
  private static CompletableFuture<?> orUnreadable(Supplier<CompletableFuture<?>> work) {
    return Futures.done()
        .thenCompose(now -> work.get().thenRun(() -> {}))
        .exceptionallyCompose(
            failure ->
                Inspection.isUnreadable(Futures.cause(failure))
                    ? Futures.done()
                    : failedFuture(failure));
  }
}
