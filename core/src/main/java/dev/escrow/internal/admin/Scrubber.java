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
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.HolderRequest;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Waiter;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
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
  private final Set<Key> redacted = new HashSet<>();
  private long unreadable;

  /** The profiles that are going must be marked or tombstoned by now. */
  Scrubber(Job job, ErasureScope scope, Set<ProfileId> going) {
    this.job = job;
    this.heads = new Heads(job);
    this.scope = scope;
    this.ownership = scope.ownership();
    scope.profiles().forEach(id -> gone.put(id, completedFuture(going.contains(id))));
  }

  CompletableFuture<Report> run() {
    return job.scan("", "", page -> job.each(page, this::scrub))
        .thenCompose(scanned -> job.each(gone.keySet(), this::forgetReceipts))
        .thenApply(done -> new Report(hadLeftovers, unplanned, redacted.size(), unreadable));
  }

  private CompletableFuture<Void> forgetReceipts(ProfileId id) {
    return isGone(id, List.of())
        .thenCompose(goes -> goes ? new Receipts(job).forget(id) : Futures.done());
  }

  private CompletableFuture<?> scrub(Item item) {
    try {
      if (Recorded.isJournalRecord(item)) {
        return redact(item);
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

  private CompletableFuture<Void> redact(Item record) {
    Entry entry = Journal.parse(record, null).entry();
    if (entry == null) {
      return Futures.done();
    }
    Set<ProfileId> going = new HashSet<>();
    return Futures.forAll(
            entry.members(),
            member -> {
              Address address = member.address();
              if (address == null) {
                return Futures.done();
              }
              List<String> owners = address.inbox() ? List.of(address.id().key()) : member.owners();
              return isGone(address.id(), owners)
                  .thenApply(goes -> goes && going.add(address.id()));
            })
        .thenCompose(
            known -> job.each(entry.members(), member -> forgetClaimedMail(entry, member, going)))
        .thenCompose(
            forgotten ->
                store(record, entry, EntryRedaction.of(entry, going, ownership), this::redact));
  }

  /**
   * A profile that has passed to someone else keeps its history, and the records of sends do not
   * say whose it was. The owner's claim leads back to them, so they go before it is redacted.
   */
  private CompletableFuture<?> forgetClaimedMail(
      Entry claim, Entry.Member member, Set<ProfileId> going) {
    Address inbox = member.address();
    if (inbox == null
        || going.contains(inbox.id())
        || !EntryRedaction.isOwnClaim(claim, member, ownership)) {
      return Futures.done();
    }
    List<Recorded> sends = new ArrayList<>();
    AtomicBoolean metEarlierClaim = new AtomicBoolean();
    Consumer<Recorded> note =
        record -> {
          metEarlierClaim.set(record.isClaimOrImport());
          if (!metEarlierClaim.get()) {
            sends.add(record);
          }
        };
    return new Ledger(job)
        .walk(inbox, member.previous(), link -> !metEarlierClaim.get(), note)
        .thenCompose(
            end ->
                job.each(
                    sends,
                    it ->
                        withStored(
                            Journal.key(it.link().journal()), send -> forgetMail(inbox, send))));
  }

  private CompletableFuture<Void> forgetMail(Address inbox, Item record) {
    Entry entry = Journal.parse(record, null).entry();
    return entry == null
        ? Futures.done()
        : store(
            record,
            entry,
            EntryRedaction.withoutMailTo(inbox, entry),
            newer -> forgetMail(inbox, newer));
  }

  private CompletableFuture<Void> store(
      Item record, Entry before, Entry after, Function<Item, CompletableFuture<Void>> again) {
    if (after.equals(before)) {
      return Futures.done();
    }
    redacted.add(record.key());
    return job.send(
            StorageCall.write(
                Journal.withEntry(record, after), Condition.exactly(record.version())))
        .thenCompose(written -> written ? Futures.done() : withStored(record.key(), again));
  }

  private CompletableFuture<Void> withStored(
      Key key, Function<Item, CompletableFuture<Void>> action) {
    return job.send(StorageCall.read(key))
        .thenCompose(stored -> stored.map(action).orElse(Futures.done()));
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
