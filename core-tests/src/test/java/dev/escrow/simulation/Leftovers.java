package dev.escrow.simulation;

import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Listing;
import dev.escrow.simulation.model.Violation;
import dev.escrow.storage.Item;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks in the table itself for what should have been tidied away. */
final class Leftovers {
  private final World world;

  Leftovers(World world) {
    this.world = world;
  }

  /** Lets time pass until each live server holds no lock but those of its game's sessions. */
  void awaitNoOrphanLock(Fleet fleet) {
    world.await(
        () ->
            addresses()
                .map(address -> listing(address).head())
                .filter(head -> head != null && isOrphan(head, fleet))
                .map(head -> "the release of " + Wiretap.describe(head.toItem()))
                .findFirst()
                .orElse(null));
  }

  /** For when every profile has been used and every server has closed. */
  void requireNone() {
    addresses()
        .map(this::listing)
        .forEach(
            listing -> {
              Head head = listing.head();
              if (head != null && head.lock() != null) {
                report(head.toItem());
              }
              listing.chunks().stream().filter(it -> !isNamed(it, head)).forEach(this::report);
            });
  }

  private boolean isOrphan(Head head, Fleet fleet) {
    if (head.lock() == null) {
      return false;
    }
    return fleet.serving().stream()
        .filter(node -> node.escrow().serverId().equals(head.lock().server()))
        .anyMatch(node -> !head.lock().isSession() || node.seatOf(head.address().id()) == null);
  }

  private static boolean isNamed(Item chunk, @Nullable Head head) {
    return head != null && head.content().names(chunk.key());
  }

  private Stream<Address> addresses() {
    return Stream.concat(
        world.mix.profiles().stream().map(Address::profile),
        world.mix.players().stream().map(Address::inboxOf));
  }

  private Listing listing(Address address) {
    List<Item> items = world.cluster.table().list(address.partition(), "").join();
    return Listing.parse(address, items);
  }

  private void report(Item item) {
    world.fail(Violation.Kind.LEFTOVER, Wiretap.describe(item));
  }
}
