package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.admin.LedgerEntry;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Tombstone;
import dev.escrow.internal.runtime.Futures;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One address's recent history: the transactions that its head has had, and those that the ledger
 * has for it and the head does not lead to.
 *
 * <p>Invariant: the head is read after the records were listed. So in a table that is whole, the
 * head leads to every one of them, however busy the servers are.
 */
final class Chain {
  /** How far apart two servers' clocks may be, where only clocks can order two transactions. */
  private static final Duration SKEW = Duration.ofSeconds(5);

  private final Job job;
  private final Address address;
  private final Predicate<Link> cannotBePruned;
  private final Map<Link, Recorded> unreached = new LinkedHashMap<>();
  private final Set<Link> lost = new LinkedHashSet<>();
  private @Nullable Head head;
  private Content content = Content.EMPTY;

  /** The time of the lost record at which the walk back from the head had to stop. */
  private @Nullable Instant brokenAt;

  /** The time of the newest import, which makes whatever came before it moot. */
  private Instant replacedAt = Instant.MIN;

  Chain(Job job, Address address, Predicate<Link> cannotBePruned) {
    this.job = job;
    this.address = address;
    this.cannotBePruned = cannotBePruned;
  }

  /** Notes a listed record that wrote this address. */
  void list(Recorded record) {
    unreached.put(record.link(), record);
  }

  /** Reads the head, and follows its links back. */
  CompletableFuture<Void> read() {
    return new Heads(job)
        .read(address)
        .thenCompose(
            found -> {
              head = found.orElse(null);
              content = head == null ? Content.EMPTY : head.content();
              Content.Pending pending = content.pending();
              return pending == null
                  ? Futures.done()
                  : new Ledger(job)
                      .read(pending.link())
                      .thenAccept(won -> won.ifPresent(it -> settle()));
            })
        .thenCompose(resolved -> walk());
  }

  private CompletableFuture<Void> walk() {
    Tombstone tombstone = content.tombstone();
    if (head != null
        && (head.erasing() || (tombstone != null && tombstone.cause() == Tombstone.Cause.ERASED))) {
      unreached.clear();
      return Futures.done();
    }
    AtomicReference<@Nullable Link> at = new AtomicReference<>(content.last());
    Set<Link> walked = new HashSet<>();
    return job.repeat(
            () -> {
              Link link = at.get();
              if (link == null || !cannotBePruned.test(link) || !walked.add(link)) {
                return completedFuture(false);
              }
              Recorded listed = unreached.remove(link);
              return (listed != null
                      ? completedFuture(Optional.of(listed))
                      : new Ledger(job).read(link))
                  .thenApply(
                      record -> {
                        at.set(stepBack(link, record.orElse(null)));
                        return true;
                      });
            })
        .thenRun(this::dropThePast);
  }

  private @Nullable Link stepBack(Link link, @Nullable Recorded record) {
    Link previous = record == null ? null : previousOf(record);
    if (record == null || LostTransaction.isRebuilt(record.entry())) {
      lost.add(link);
      brokenAt = previous != null ? null : link.stamp().map(Link.Stamp::time).orElse(Instant.EPOCH);
    } else if (record.kind() == LedgerEntry.Kind.IMPORT
        && record.entry().time().isAfter(replacedAt)) {
      replacedAt = record.entry().time();
    }
    return previous;
  }

  /** What is clearly older than a lost record that the head has had, the head has had too. */
  private void dropThePast() {
    Set<Link> listed = Set.copyOf(unreached.keySet());
    for (Recorded record : List.copyOf(unreached.values())) {
      Instant time = record.entry().time();
      Link previous = previousOf(record);
      if (!time.isAfter(replacedAt)) {
        unreached.remove(record.link());
      } else if (brokenAt != null && time.isBefore(brokenAt.minus(SKEW))) {
        unreached.remove(record.link());
        if (previous != null && cannotBePruned.test(previous) && !listed.contains(previous)) {
          lost.add(previous);
        }
      }
    }
  }

  /** Takes the pending as committed. */
  void settle() {
    content = requireNonNull(content.pending()).applied(content.history());
  }

  Address address() {
    return address;
  }

  /** As stored. */
  @Nullable Head head() {
    return head;
  }

  /** The head's, which still has its pending unless that is known to have committed. */
  Content content() {
    return content;
  }

  /** The transactions that the head has had, and whose records are lost. */
  Set<Link> lost() {
    return lost;
  }

  /** The transactions that the head does not lead to. */
  Collection<Recorded> unreached() {
    return unreached.values();
  }

  boolean hasHad(Link link) {
    return !unreached.containsKey(link);
  }

  /**
   * Whether a transaction of this time may lie behind a lost record, so that the head has had it.
   */
  boolean mayHaveHad(Instant time) {
    return brokenAt != null && time.isBefore(brokenAt.plus(SKEW));
  }

  @Nullable Link previousOf(Recorded record) {
    return record.entry().memberAt(address).map(Entry.Member::previous).orElse(null);
  }
}
