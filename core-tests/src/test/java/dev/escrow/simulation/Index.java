package dev.escrow.simulation;

import dev.escrow.ProfileId;
import dev.escrow.internal.format.Address;
import dev.escrow.simulation.model.Violation;
import dev.escrow.simulation.model.Wallet;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Value;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The game's secondary index, on a profile's stamp. Whatever reaches it must be committed. */
final class Index extends ForwardingStorage {
  static final String ATTRIBUTE = "stamp";

  private final World world;

  Index(Storage table, World world) {
    super(table);
    this.world = world;
  }

  /** The attribute of a value. Some have none, so that it comes and goes. */
  static @Nullable Long attributeOf(int stamp) {
    return stamp % 4 == 0 ? null : Long.valueOf(stamp);
  }

  /** For when the profile's last write was a game server's, and nothing has failed since. */
  static void requireCurrent(World world, ProfileId profile, Wallet value) {
    Item head = world.cluster.table().read(Address.profile(profile).headKey()).join().orElseThrow();
    if (!Objects.equals(shownBy(head), attributeOf(value.stamp()))) {
      world.fail(
          Violation.Kind.WRONG_ATTRIBUTE,
          profile + " is " + value + ", and shows " + shownBy(head));
    }
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    CompletableFuture<Boolean> written = super.write(item, condition);
    Long stamp = shownBy(item);
    if (stamp != null && written.getNow(false)) {
      ProfileId profile = Address.parse(item.key().partition()).orElseThrow().id();
      world.tally.count(Tally.Path.ATTRIBUTE_SHOWN);
      world.model.indexed(profile, stamp.intValue());
      if (item.fields().containsKey("tombstone")) {
        world.fail(Violation.Kind.WRONG_ATTRIBUTE, profile + " is gone, and shows " + stamp);
      }
    }
    return written;
  }

  private static @Nullable Long shownBy(Item head) {
    return head.fields().get(ATTRIBUTE) instanceof Value.Whole stamp ? stamp.number() : null;
  }
}
