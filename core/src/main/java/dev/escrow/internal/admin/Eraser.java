package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.escrow.ProfileId;
import dev.escrow.admin.Erasure;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Tombstone;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One erasure: empty and mark the heads, {@link Scrubber scrub} the table, and turn the marks into
 * tombstones last.
 *
 * <p>Invariant: until all else is done, a marked head keeps its key and its owners, so the same
 * request finds it again after a crash. Nobody locks a marked head, and its pending was decided
 * before the mark, so every transaction that changed it is in the ledger before the scan starts.
 */
final class Eraser {
  private final Job job;
  private final Heads heads;
  private final Servers servers;
  private final ErasureScope scope;
  private final @Nullable Ownership ownership;
  private final Set<ProfileId> going = new HashSet<>();
  private final List<Head> marked = new ArrayList<>();
  private final Set<ProfileId> erased = new LinkedHashSet<>();
  private final Set<ProfileId> disowned = new LinkedHashSet<>();
  private final Set<ProfileId> changed = new LinkedHashSet<>();
  private final Map<ProfileId, ProfileLockedException> locked = new LinkedHashMap<>();
  private long unreadable;

  Eraser(Job job, ErasureScope scope) {
    this.job = job;
    this.heads = new Heads(job);
    this.servers = new Servers(job);
    this.scope = scope;
    this.ownership = scope.ownership();
    this.unreadable = ownership == null ? 0 : ownership.unreadable();
  }

  CompletableFuture<Erasure> run() {
    return scope
        .changed(job)
        .thenCompose(
            stale ->
                stale.isEmpty()
                    ? erase()
                    : completedFuture(new Erasure(List.of(), List.of(), 0, 0, List.of(), stale)));
  }

  /** As {@link #run}, but fails in the end if a holder would not let go. */
  CompletableFuture<Erasure> runOrFail() {
    return run()
        .thenCompose(
            done ->
                locked.isEmpty()
                    ? completedFuture(done)
                    : failedFuture(locked.values().iterator().next()));
  }

  private CompletableFuture<Erasure> erase() {
    return job.each(scope.profiles(), this::withdraw)
        .thenCompose(withdrawn -> new Scrubber(job, scope, going).run())
        .thenCompose(
            scrubbed ->
                writeTombstones(true)
                    .thenCompose(inboxes -> writeTombstones(false))
                    .thenApply(all -> report(scrubbed)));
  }

  private Erasure report(Scrubber.Report scrubbed) {
    erased.addAll(scrubbed.hadLeftovers());
    changed.addAll(scrubbed.unplanned());
    return new Erasure(
        List.copyOf(erased),
        List.copyOf(disowned),
        scrubbed.redacted(),
        unreadable + scrubbed.unreadable(),
        List.copyOf(locked.keySet()),
        List.copyOf(changed));
  }

  /** Takes a profile out of play with its inbox, or only takes the owner off it. */
  private CompletableFuture<?> withdraw(ProfileId id) {
    Address inbox = Address.inboxOf(id);
    return heads
        .readOrSalvage(inbox)
        .thenApply(head -> head.filter(it -> !Heads.isBareTombstone(it)).isPresent())
        .thenCompose(hasInbox -> change(Address.profile(id), hasInbox))
        .thenCompose(
            goes -> {
              if (!goes) {
                return completedFuture(false);
              }
              going.add(id);
              return change(inbox, false);
            });
  }

  /** Says whether the address is to go altogether. A key that never existed gets no tombstone. */
  private CompletableFuture<Boolean> change(Address address, boolean markIfAbsent) {
    Eviction eviction = new Eviction(job, servers, address);
    return heads
        .readOrSalvage(address)
        .thenCompose(
            first ->
                first.isPresent() && !mayConcern(first.get())
                    ? completedFuture(false)
                    : heads.retry(
                        address,
                        () ->
                            eviction
                                .byAsking(lock -> true)
                                .thenCompose(
                                    seen -> change(address, seen, eviction, markIfAbsent))));
  }

  private CompletableFuture<Optional<Boolean>> change(
      Address address, Eviction.Seen seen, Eviction eviction, boolean markIfAbsent) {
    Head head = seen.head();
    if (head == null) {
      return markIfAbsent
          ? mark(null, Head.created(address, job.random().epoch(), null))
          : completedFuture(Optional.of(true));
    }
    if (!mayConcern(head) || Heads.isBareTombstone(head)) {
      return completedFuture(Optional.of(mayConcern(head)));
    }
    if (head.erasing()) {
      return completedFuture(Optional.of(noteMarked(head)));
    }
    return Heads.orSalvage(head.takenBy(null), heads.successorOf(head))
        .thenCompose(
            next ->
                ownership == null || address.inbox()
                    ? mark(head, next)
                    : changeByOwner(ownership, seen, next, eviction));
  }

  /** The owners count as they are once the pending is decided. */
  private CompletableFuture<Optional<Boolean>> changeByOwner(
      Ownership whose, Eviction.Seen seen, Head next, Eviction eviction) {
    ProfileId id = next.address().id();
    List<String> others =
        next.content().owners().stream().filter(it -> !it.equals(whose.owner())).toList();
    if (!whose.mayCover(next)) {
      // Only a draft that has now been ruled out named the owner, and the head still holds it.
      return seen.holder() != null
          ? leaveLocked(id, eviction.timedOut(seen.holder()))
          : replaceAndKeep(seen.head(), next);
    }
    if (!scope.allows(id, !others.isEmpty())) {
      changed.add(id);
      return completedFuture(Optional.of(false));
    }
    if (others.isEmpty()) {
      return mark(seen.head(), next);
    }
    if (Salvage.isSalvaged(next)) {
      unreadable++;
      return completedFuture(Optional.of(false));
    }
    if (seen.holder() != null) {
      return leaveLocked(id, eviction.timedOut(seen.holder()));
    }
    disowned.add(id);
    return replaceAndKeep(seen.head(), next.with(next.content().withOwners(others)));
  }

  private CompletableFuture<Optional<Boolean>> leaveLocked(
      ProfileId id, ProfileLockedException why) {
    locked.put(id, why);
    return completedFuture(Optional.of(false));
  }

  private CompletableFuture<Optional<Boolean>> replaceAndKeep(@Nullable Head read, Head next) {
    return heads
        .replace(read, next)
        .thenApply(written -> written ? Optional.of(false) : Optional.empty());
  }

  private boolean mayConcern(Head head) {
    return ownership == null || head.address().inbox() || ownership.mayCover(head);
  }

  private CompletableFuture<Optional<Boolean>> mark(@Nullable Head read, Head next) {
    boolean byOwner = ownership != null && !next.address().inbox();
    Head mark =
        next.markedForErasure(
            byOwner ? List.of(requireNonNull(ownership).owner()) : Heads.ownersOf(next));
    return heads
        .replace(read, mark)
        .thenApply(written -> written ? Optional.of(noteMarked(mark)) : Optional.empty());
  }

  private boolean noteMarked(Head mark) {
    marked.add(mark);
    erased.add(mark.address().id());
    return true;
  }

  /**
   * A forced holder may have stored chunks since the scan passed, so look once more. A rejected
   * write means that its own earlier try, or another operator, has left the tombstone.
   */
  private CompletableFuture<Void> writeTombstones(boolean inboxes) {
    return job.each(
        marked.stream().filter(mark -> mark.address().inbox() == inboxes).toList(),
        mark ->
            heads
                .sweep(mark.address())
                .thenCompose(swept -> heads.replace(mark, tombstoneOf(mark))));
  }

  private Head tombstoneOf(Head mark) {
    return mark.buried(Tombstone.of(job.now(), mark.address(), mark.content().owners()));
  }
}
