package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Checkpoint;
import dev.escrow.internal.format.Chunk;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.format.Waiter;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An erasure's scan, which removes whatever else names the player from the table. */
final class Scrubber {
  /**
   * What the scan did and saw.
   *
   * @param hadLeftovers the erased keys that still had checkpoints, chunks, waiters or requests
   * @param unplanned the owner's profiles that the erasure did not know of
   */
  record Report(
      Set<ProfileId> hadLeftovers, Set<ProfileId> unplanned, long redacted, long unreadable) {}

  private final Job job;
  private final Heads heads;
  private final ErasureScope scope;
  private final @Nullable Ownership ownership;
  private final Map<ProfileId, CompletableFuture<Boolean>> gone = new LinkedHashMap<>();
  private final Set<ProfileId> hadLeftovers = new LinkedHashSet<>();
  private final Set<ProfileId> unplanned = new LinkedHashSet<>();
  private final LedgerScrubber ledger;
  private long unreadable;

  /** The profiles that are going must be marked or tombstoned by now. */
  Scrubber(Job job, ErasureScope scope, Set<ProfileId> going) {
    this.job = job;
    this.heads = new Heads(job);
    this.scope = scope;
    this.ownership = scope.ownership();
    this.ledger = new LedgerScrubber(job, ownership, this::isGone);
    scope.profiles().forEach(id -> gone.put(id, completedFuture(going.contains(id))));
  }

  CompletableFuture<Report> run() {
    return job.scan("", "", page -> job.each(page, this::scrub))
        .thenCompose(scanned -> job.each(gone.keySet(), this::forgetReceipts))
        .thenApply(done -> new Report(hadLeftovers, unplanned, ledger.redacted(), unreadable));
  }

  private CompletableFuture<Void> forgetReceipts(ProfileId id) {
    return isGone(id, List.of())
        .thenCompose(goes -> goes ? new Receipts(job).forget(id) : Futures.done());
  }

  private CompletableFuture<?> scrub(Item item) {
    try {
      if (Recorded.isJournalRecord(item)) {
        return ledger.redact(item);
      }
      Optional<ProfileId> copied = Checkpoint.profileOf(item.key());
      if (copied.isPresent()) {
        return scrubCheckpoint(copied.get(), item);
      }
      Heads.addressOfHead(item).ifPresent(address -> noteIfUnplanned(address, item));
      Address about = subjectOfLeftover(item).orElse(null);
      return about == null
          ? Futures.done()
          : isGone(about.id(), List.of(about.id().key()))
              .thenCompose(goes -> goes ? discard(about, item) : Futures.done());
    } catch (CorruptDataException | IncompatibleDataException damaged) {
      unreadable++;
      return Futures.done();
    }
  }

  private CompletableFuture<?> scrubCheckpoint(ProfileId id, Item item) {
    return isGone(id, List.of(id.key()))
        .thenCompose(
            goes ->
                goes
                    ? discard(Address.profile(id), item)
                    : ownership == null
                        ? Futures.done()
                        : new StoredCheckpoints(job).disown(id, item, ownership))
        .exceptionallyCompose(
            failure -> {
              Throwable cause = Futures.cause(failure);
              if (cause instanceof CorruptDataException
                  || cause instanceof IncompatibleDataException) {
                unreadable++;
                return Futures.done();
              }
              return failedFuture(cause);
            });
  }

  private static Optional<Address> subjectOfLeftover(Item item) {
    Key key = item.key();
    if (HolderRequest.isRequest(key)) {
      return HolderRequest.parse(item).stream()
          .map(HolderRequest::address)
          .filter(Objects::nonNull)
          .findFirst();
    }
    return Address.parse(key.partition())
        .filter(any -> key.sort().startsWith(Waiter.PREFIX) || Chunk.snapshotOf(key).isPresent());
  }

  private void noteIfUnplanned(Address address, Item item) {
    if (ownership == null || address.inbox() || scope.profiles().contains(address.id())) {
      return;
    }
    try {
      Content content = Head.parse(address, item).content();
      if (ownership.covers(address.id(), content.owners())) {
        unplanned.add(address.id());
      }
    } catch (CorruptDataException | IncompatibleDataException countedByTheSearchForOwners) {
      // Nothing more can be learnt of it here.
    }
  }

  /** Another operator may have finished first, and the key be in use again: so chunks by rule. */
  private CompletableFuture<Void> discard(Address address, Item item) {
    hadLeftovers.add(address.id());
    CompletableFuture<List<Item>> garbage =
        item.key().sort().startsWith(Chunk.PREFIX)
            ? heads.orphansAmong(address, List.of(item))
            : completedFuture(List.of(item));
    return garbage.thenCompose(items -> job.each(items, it -> job.send(StorageCall.delete(it))));
  }

  /**
   * Whether a key is to vanish. Besides those in the scope, that is one of the owner's that has no
   * head any more. A profile that has passed to another owner keeps its key, and so its history.
   */
  private CompletableFuture<Boolean> isGone(ProfileId id, List<String> ownersThen) {
    CompletableFuture<Boolean> known = gone.get(id);
    if (known != null) {
      return known;
    }
    if (ownership == null || !ownership.coversAlone(id, ownersThen)) {
      return completedFuture(false);
    }
    CompletableFuture<Boolean> headless =
        heads.readOrSalvage(Address.profile(id)).thenApply(Optional::isEmpty);
    gone.put(id, headless);
    return headless;
  }
}
