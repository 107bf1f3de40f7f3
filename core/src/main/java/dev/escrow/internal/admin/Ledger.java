package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Link;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads journal records as the ledger. */
record Ledger(Job job) {
  /**
   * Where a walk ended.
   *
   * @param next the link that it did not follow; null at the start of the history
   * @param pruned whether that link's record is gone
   */
  record End(@Nullable Link next, boolean pruned) {}

  /** Another winner means that the record was pruned, and its id used again. */
  CompletableFuture<Optional<Recorded>> read(Link link) {
    return read(link.journal()).thenApply(found -> found.filter(it -> it.link().equals(link)));
  }

  /** Visits an address's transactions from a link backwards, while {@code follow} allows. */
  CompletableFuture<End> walk(
      Address address, @Nullable Link from, Predicate<Link> follow, Consumer<Recorded> visit) {
    AtomicReference<End> at = new AtomicReference<>(new End(from, false));
    Supplier<CompletableFuture<Boolean>> step =
        () -> {
          Link link = requireNonNull(at.get()).next;
          if (link == null || !follow.test(link)) {
            return completedFuture(false);
          }
          return read(link)
              .thenApply(
                  found -> {
                    Optional<Entry.Member> member =
                        found.flatMap(it -> it.entry().memberAt(address));
                    member.ifPresent(party -> visit.accept(found.get()));
                    Link previous = member.map(Entry.Member::previous).orElse(null);
                    at.set(found.isEmpty() ? new End(link, true) : new End(previous, false));
                    return found.isPresent();
                  });
        };
    return job.repeat(step).thenApply(ended -> requireNonNull(at.get()));
  }

  CompletableFuture<Optional<Recorded>> read(String partition) {
    return job.client(null)
        .readJournal(partition)
        .thenApply(journal -> journal.flatMap(it -> Recorded.of(partition, it)));
  }
}
