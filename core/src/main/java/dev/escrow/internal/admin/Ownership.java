package dev.escrow.internal.admin;

import dev.escrow.ProfileId;
import dev.escrow.admin.AmbiguousOwnerException;
import dev.escrow.admin.Owner;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Tombstone;
import dev.escrow.internal.runtime.Futures;
import dev.escrow.storage.Item;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which profiles are one owner's. There is no index, so finding out takes a scan. Immutable.
 *
 * @param byKey the stores in which a profile that is owned by its key alone is this owner's; null
 *     for every store
 * @param profiles those that name the owner, and the tombstones of those that were theirs alone
 * @param unreadable how many heads were too damaged or too new to tell
 */
record Ownership(
    String owner, @Nullable Set<String> byKey, Set<ProfileId> profiles, long unreadable) {
  /** Fails with an {@link AmbiguousOwnerException} rather than guess. */
  static CompletableFuture<Ownership> find(Job job, Owner owner) {
    Search search = new Search(job, owner);
    return job.scan("", Address.HEAD, search::suspect)
        .thenCompose(scanned -> job.each(search.suspects, search::examine))
        .thenApply(examined -> search.conclude());
  }

  /** Whether a profile with these owners is the owner's, alone or with others. */
  boolean covers(ProfileId id, List<String> owners) {
    return owners.contains(owner)
        && (byKey == null || byKey.contains(id.store()) || !owners.equals(List.of(id.key())));
  }

  /** Whether a profile with these owners is the owner's alone. */
  boolean coversAlone(ProfileId id, List<String> owners) {
    return owners.size() == 1 && covers(id, owners);
  }

  /** Whether a head is the owner's, would be if its pending won, or was until it was erased. */
  boolean mayCover(Head head) {
    ProfileId id = head.address().id();
    Content.Pending pending = head.content().pending();
    return (pending != null && covers(id, pending.owners()))
        || wasErased(head, owner)
        || (!Heads.isBareTombstone(head) && covers(id, Heads.ownersOf(head)));
  }

  private static boolean wasErased(Head head, String owner) {
    Tombstone tombstone = head.content().tombstone();
    return tombstone != null && tombstone.fits(head.address(), owner);
  }

  private static final class Search {
    private final Job job;
    private final Owner request;
    private final String owner;
    private final Ownership anyStore;
    private final Set<ProfileId> suspects = new LinkedHashSet<>();

    /** Owned by a key that is the owner's id, which may be a coincidence. */
    private final Set<ProfileId> keyed = new HashSet<>();

    /** Given to the owner alone. */
    private final Set<ProfileId> given = new HashSet<>();

    /** Have the owner's id as their key, but belong to one other person. */
    private final Set<ProfileId> namesakes = new HashSet<>();

    /** The stores in which some profile has a single owner. Any of them may be the players'. */
    private final Set<String> personalStores = new TreeSet<>();

    private final Set<ProfileId> shared = new HashSet<>();
    private final Set<ProfileId> erased = new HashSet<>();
    private long unreadable;

    Search(Job job, Owner request) {
      this.job = job;
      this.request = request;
      this.owner = request.id();
      this.anyStore = new Ownership(owner, null, Set.of(), 0);
    }

    CompletableFuture<Void> suspect(List<Item> page) {
      page.forEach(item -> Heads.addressOfHead(item).ifPresent(address -> suspect(address, item)));
      return Futures.done();
    }

    private void suspect(Address address, Item item) {
      boolean sameKey = address.id().key().equals(owner);
      if (address.inbox() && !sameKey) {
        return;
      }
      try {
        Head head = Salvage.parse(address, item);
        if (!address.inbox() && Heads.ownersOf(head).size() == 1) {
          personalStores.add(address.id().store());
        }
        if (address.inbox() ? !Heads.isBareTombstone(head) : sameKey || anyStore.mayCover(head)) {
          suspects.add(address.id());
        } else if (Salvage.isSalvaged(head) && hasLostItsOwners(head, item)) {
          unreadable++;
        }
      } catch (IncompatibleDataException newer) {
        unreadable++;
      }
    }

    private static boolean hasLostItsOwners(Head salvaged, Item item) {
      return !Objects.equals(salvaged.toItem().fields().get("owners"), item.fields().get("owners"));
    }

    /** An inbox has no owners of its own: while its profile has no head, it belongs to its key. */
    CompletableFuture<Void> examine(ProfileId id) {
      return new Heads(job)
          .readResolved(Address.profile(id))
          .thenAccept(
              found -> {
                Head head = found.orElse(null);
                if (head != null && wasErased(head, owner)) {
                  erased.add(id);
                  classify(id, List.of(owner));
                } else if (head == null || !Heads.isBareTombstone(head)) {
                  classify(id, head == null ? List.of(id.key()) : Heads.ownersOf(head));
                }
              });
    }

    private void classify(ProfileId id, List<String> owners) {
      boolean sameKey = id.key().equals(owner);
      if (owners.equals(List.of(owner))) {
        (sameKey ? keyed : given).add(id);
      } else if (owners.contains(owner) || !sameKey) {
        // The second kind has an undecided pending that names the owner, which must be ruled on.
        shared.add(id);
      } else if (owners.size() == 1) {
        namesakes.add(id);
      }
    }

    Ownership conclude() {
      Set<String> stores = request.playerStores();
      if (stores.isEmpty()) {
        requireNoDoubt();
        stores = keyed.stream().map(ProfileId::store).collect(Collectors.toSet());
      }
      Set<ProfileId> found = new LinkedHashSet<>();
      for (ProfileId id : suspects) {
        if (given.contains(id)
            || shared.contains(id)
            || (keyed.contains(id) && stores.contains(id.store()))) {
          found.add(id);
        }
      }
      return new Ownership(
          owner, stores.isEmpty() && given.isEmpty() ? null : stores, found, unreadable);
    }

    /**
     * Only a match by key can be a coincidence. Tombstones count, or a second erasure of player 42
     * would find guild 42 alone. So do other stores, because player 42 may never have played.
     */
    private void requireNoDoubt() {
      if (erased.containsAll(keyed)) {
        return;
      }
      List<ProfileId> matches =
          suspects.stream()
              .filter(id -> keyed.contains(id) || given.contains(id) || namesakes.contains(id))
              .toList();
      matches.forEach(id -> personalStores.add(id.store()));
      if (matches.size() > 1 || personalStores.size() > 1) {
        throw new AmbiguousOwnerException(owner, matches, personalStores);
      }
    }
  }
}
