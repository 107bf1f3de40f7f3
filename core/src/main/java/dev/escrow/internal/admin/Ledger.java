package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.LedgerEntry;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Link;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads journal records as the ledger. */
final class Ledger {
  /**
   * Where a walk ended.
   *
   * @param next the link that it did not follow; null at the start of the history
   * @param pruned whether that link's record is gone
   */
  record End(@Nullable Link next, boolean pruned) {}

  private final Job job;

  Ledger(Job job) {
    this.job = job;
  }

  CompletableFuture<Optional<LedgerEntry>> entry(String partition) {
    return read(partition).thenApply(found -> found.map(Recorded::describe));
  }

  /** Another winner means that the record was pruned, and its id used again. */
  CompletableFuture<Optional<Recorded>> read(Link link) {
    return read(link.journal()).thenApply(found -> found.filter(it -> it.link().equals(link)));
  }

  /** Visits an address's transactions from a link backwards, while {@code follow} allows. */
  CompletableFuture<End> walk(
      Address address, @Nullable Link from, Predicate<Link> follow, Consumer<Recorded> visit) {
    AtomicReference<End> at = new AtomicReference<>(new End(from, false));
    return job.repeat(
            () -> {
              Link link = requireNonNull(at.get()).next;
              if (link == null || !follow.test(link)) {
                return completedFuture(false);
              }
              return read(link)
                  .thenApply(
                      found -> {
                        at.set(
                            found.isEmpty()
                                ? new End(link, true)
                                : step(address, found.get(), visit));
                        return found.isPresent();
                      });
            })
        .thenApply(ended -> requireNonNull(at.get()));
  }

  private static End step(Address address, Recorded record, Consumer<Recorded> visit) {
    Optional<Entry.Member> member = record.entry().memberAt(address);
    member.ifPresent(found -> visit.accept(record));
    return new End(member.map(Entry.Member::previous).orElse(null), false);
  }

  private CompletableFuture<Optional<Recorded>> read(String partition) {
    return job.client(null)
        .readJournal(partition)
        .thenApply(journal -> journal.flatMap(it -> Recorded.of(partition, it)));
  }
}
