package dev.escrow.internal.admin;

import dev.escrow.ProfileId;
import dev.escrow.internal.client.StorageCall;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores an erasure's {@link EntryRedaction redactions} of journal records. */
final class LedgerScrubber {
  private final Job job;
  private final @Nullable Ownership ownership;
  private final BiFunction<ProfileId, List<String>, CompletableFuture<Boolean>> isGone;
  private final Set<Key> redacted = new HashSet<>();

  /** {@code isGone} says whether a key is to vanish, given its owners in a record. */
  LedgerScrubber(
      Job job,
      @Nullable Ownership ownership,
      BiFunction<ProfileId, List<String>, CompletableFuture<Boolean>> isGone) {
    this.job = job;
    this.ownership = ownership;
    this.isGone = isGone;
  }

  /** How many records have been changed. */
  int redacted() {
    return redacted.size();
  }

  CompletableFuture<Void> redact(Item record) {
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
              return isGone
                  .apply(address.id(), owners)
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
}
