package dev.escrow.internal.admin;

import dev.escrow.ProfileId;
import dev.escrow.error.EscrowException;
import dev.escrow.internal.async.Futures;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Head;
import dev.escrow.storage.Item;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Finds an owner's profiles. There is no index, so it scans. */
final class Ownership {
  private Ownership() {}

  /**
   * The profiles that may be the owner's. An inbox has no owners of its own: while its profile has
   * never been saved, it belongs to its key.
   */
  static CompletableFuture<Set<ProfileId>> candidates(
      Job job, String owner, Consumer<EscrowException> unreadable) {
    Set<ProfileId> found = new LinkedHashSet<>();
    return job.scan(
            "",
            Address.HEAD,
            page -> {
              for (Item item : page) {
                try {
                  Heads.addressOfHead(item)
                      .filter(address -> mayOwn(owner, address, item))
                      .ifPresent(address -> found.add(address.id()));
                } catch (EscrowException damaged) {
                  unreadable.accept(damaged);
                }
              }
              return Futures.done();
            })
        .thenApply(scanned -> found);
  }

  private static boolean mayOwn(String owner, Address address, Item head) {
    return address.inbox()
        ? address.id().key().equals(owner)
        : Heads.ownersOf(Head.parse(address, head)).contains(owner);
  }
}
