package dev.escrow.internal.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.ProfileId;
import dev.escrow.admin.Erasure;
import dev.escrow.error.EscrowException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.internal.async.Futures;
import dev.escrow.internal.io.Call;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Chunk;
import dev.escrow.internal.record.Entry;
import dev.escrow.internal.record.Head;
import dev.escrow.internal.record.Journal;
import dev.escrow.internal.record.Request;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One erasure: empty and mark the heads, redact the ledger, and delete the heads last.
 *
 * <p>Invariant: until all else is done, a marked head keeps its key and its owners, so the same
 * request finds it again after a crash. Nobody locks a marked head, and its pending was decided
 * before the mark, so every transaction that changed it is in the ledger before the scan starts.
 */
final class Eraser {
  private final Job job;
  private final Heads heads;
  private final Servers servers;
  private final @Nullable String owner;
  private final Map<ProfileId, CompletableFuture<Boolean>> gone = new HashMap<>();
  private final List<Head> marked = new ArrayList<>();
  private final Set<ProfileId> erased = new LinkedHashSet<>();
  private final Set<ProfileId> disowned = new LinkedHashSet<>();
  private @Nullable ProfileLockedException stillLocked;
  private final Set<Key> redacted = new HashSet<>();
  private long unreadable;

  private Eraser(Job job, @Nullable String owner) {
    this.job = job;
    this.heads = new Heads(job);
    this.servers = new Servers(job.host());
    this.owner = owner;
  }

  static CompletableFuture<Erasure> ofProfile(Job job, ProfileId profile) {
    return new Eraser(job, null).erase(Set.of(profile));
  }

  static CompletableFuture<Erasure> ofOwner(Job job, String owner) {
    Eraser eraser = new Eraser(job, owner);
    return Ownership.candidates(job, owner, damaged -> eraser.unreadable++)
        .thenCompose(eraser::erase);
  }

  private CompletableFuture<Erasure> erase(Set<ProfileId> candidates) {
    return job.each(candidates, this::withdraw)
        .thenCompose(all -> job.scan("", "", page -> job.each(page, this::scrub)))
        .thenCompose(scrubbed -> deleteMarked(true))
        .thenCompose(inboxesGone -> deleteMarked(false))
        .thenApply(
            profilesGone -> {
              if (stillLocked != null) {
                throw stillLocked;
              }
              return new Erasure(
                  List.copyOf(erased), List.copyOf(disowned), redacted.size(), unreadable);
            });
  }

  /** Takes a profile out of play with its inbox, or only takes the owner off it. */
  private CompletableFuture<?> withdraw(ProfileId id) {
    return change(Address.profile(id))
        .thenCompose(
            goes -> {
              if (!goes) {
                return Futures.done();
              }
              gone.put(id, completedFuture(true));
              return change(Address.inboxOf(id)).thenRun(() -> {});
            });
  }

  /** Says whether the address is to go altogether. */
  private CompletableFuture<Boolean> change(Address address) {
    Vacancy vacancy = new Vacancy(job, servers, address);
    return heads
        .read(address)
        .thenCompose(
            first ->
                first.isPresent() && !concerns(first.get())
                    ? completedFuture(false)
                    : heads.retry(
                        address,
                        () ->
                            vacancy
                                .byAsking(lock -> true)
                                .thenCompose(seen -> change(seen, vacancy))));
  }

  private CompletableFuture<Optional<Boolean>> change(Vacancy.Seen seen, Vacancy vacancy) {
    Head head = seen.head();
    if (head == null || !concerns(head)) {
      return completedFuture(Optional.of(head == null));
    }
    if (head.erasing()) {
      return completedFuture(Optional.of(noteMarked(head)));
    }
    List<String> others = Heads.ownersOf(head).stream().filter(it -> !it.equals(owner)).toList();
    if (owner == null || others.isEmpty()) {
      return mark(head);
    }
    if (seen.holder() != null) {
      stillLocked = vacancy.timedOut(seen.holder());
      return completedFuture(Optional.of(false));
    }
    disowned.add(head.address().id());
    return heads
        .successorOf(head)
        .thenCompose(next -> heads.replace(head, next.with(next.content().withOwners(others))))
        .thenApply(written -> written ? Optional.of(false) : Optional.empty());
  }

  private boolean concerns(Head head) {
    return owner == null || head.address().inbox() || Heads.ownersOf(head).contains(owner);
  }

  private CompletableFuture<Optional<Boolean>> mark(Head head) {
    return heads
        .successorOf(head)
        .thenApply(next -> next.markedForErasure(Heads.ownersOf(head)))
        .thenCompose(
            mark ->
                heads
                    .replace(head, mark)
                    .thenApply(
                        written -> written ? Optional.of(noteMarked(mark)) : Optional.empty()));
  }

  private boolean noteMarked(Head mark) {
    marked.add(mark);
    erased.add(mark.address().id());
    return true;
  }

  /** Removes from one item of the table whatever names the player. */
  private CompletableFuture<?> scrub(Item item) {
    try {
      if (Journal.isJournal(item.key().partition())) {
        return redact(item);
      }
      Optional<Address> about =
          Request.isRequest(item.key())
              ? Optional.of(Request.parse(item).address())
              : Address.parse(item.key().partition());
      if (about.isEmpty() || item.key().sort().equals(Address.HEAD)) {
        return Futures.done();
      }
      return isGone(about.get().id(), List.of())
          .thenCompose(goes -> goes ? discard(about.get(), item) : Futures.done());
    } catch (EscrowException damaged) {
      unreadable++;
      return Futures.done();
    }
  }

  /** Another operator may have finished first, and the key be in use again: so chunks by rule. */
  private CompletableFuture<Void> discard(Address address, Item item) {
    erased.add(address.id());
    CompletableFuture<List<Item>> garbage =
        item.key().sort().startsWith(Chunk.PREFIX)
            ? heads.orphansAmong(address, List.of(item))
            : completedFuture(List.of(item));
    return garbage.thenCompose(items -> job.each(items, it -> job.send(Call.delete(it))));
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
              return address == null
                  ? Futures.done()
                  : isGone(address.id(), member.owners())
                      .thenApply(goes -> goes && going.add(address.id()));
            })
        .thenCompose(known -> store(record, entry, Redaction.of(entry, going, owner)));
  }

  private CompletableFuture<Void> store(Item record, Entry before, Entry after) {
    if (after.equals(before)) {
      return Futures.done();
    }
    redacted.add(record.key());
    return job.send(
            Call.write(Journal.withEntry(record, after), Condition.exactly(record.version())))
        .thenCompose(written -> written ? Futures.done() : redactAgain(record.key()));
  }

  private CompletableFuture<Void> redactAgain(Key key) {
    return job.send(Call.read(key))
        .thenCompose(stored -> stored.map(this::redact).orElse(Futures.done()));
  }

  /**
   * Whether a key is to vanish. Besides those marked, that is one of the owner's that has no head
   * any more. A profile that has passed to another owner keeps its key, and so its history.
   */
  private CompletableFuture<Boolean> isGone(ProfileId id, List<String> ownersThen) {
    CompletableFuture<Boolean> known = gone.get(id);
    if (known != null) {
      return known;
    }
    if (owner == null || !(id.key().equals(owner) || ownersThen.equals(List.of(owner)))) {
      return completedFuture(false);
    }
    CompletableFuture<Boolean> headless =
        job.send(Call.read(Address.profile(id).headKey())).thenApply(Optional::isEmpty);
    gone.put(id, headless);
    return headless;
  }

  /** A forced holder may have stored chunks since the scan passed, so look once more. */
  private CompletableFuture<Void> deleteMarked(boolean inboxes) {
    return job.each(
        marked.stream().filter(mark -> mark.address().inbox() == inboxes).toList(),
        mark ->
            heads.sweep(mark.address()).thenCompose(swept -> job.send(Call.delete(mark.toItem()))));
  }
}
