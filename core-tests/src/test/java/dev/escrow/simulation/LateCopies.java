package dev.escrow.simulation;

import dev.escrow.ProfileId;
import dev.escrow.internal.format.Address;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps copies of the writes that began each head, and lets them arrive again in order. Any request
 * may be duplicated and late, but chance alone would seldom hold back a whole history.
 */
final class LateCopies extends ForwardingStorage {
  private static final int MOST_FOR_A_HEAD = 8;

  private record Copy(Item item, Condition condition) {}

  private final World world;
  private final Map<Key, List<Copy>> copies = new LinkedHashMap<>();

  LateCopies(Storage table, World world) {
    super(table);
    this.world = world;
  }

  @Override
  public CompletableFuture<Boolean> write(Item item, Condition condition) {
    CompletableFuture<Boolean> written = super.write(item, condition);
    if (item.key().sort().equals(Address.HEAD) && written.getNow(false)) {
      List<Copy> kept = copies.computeIfAbsent(item.key(), key -> new ArrayList<>());
      if (kept.size() < MOST_FOR_A_HEAD) {
        kept.add(new Copy(item, condition));
      }
    }
    return written;
  }

  /** Delivers some of the first writes to a profile and to its inbox, and says how many. */
  int deliver(ProfileId profile) {
    int delivered = 0;
    for (Address address : List.of(Address.profile(profile), Address.inboxOf(profile))) {
      List<Copy> kept = copies.getOrDefault(address.headKey(), List.of());
      for (Copy copy : kept.subList(0, world.chance.between(0, kept.size()))) {
        super.write(copy.item, copy.condition);
        delivered++;
      }
    }
    return delivered;
  }

  /** Lets the first write to every head arrive again now, and each later one after a pause. */
  void trickle() {
    for (List<Copy> kept : copies.values()) {
      Duration delay = Duration.ZERO;
      for (Copy copy : kept) {
        world.after(delay, () -> deliverUnlessAWeekOld(copy));
        delay = delay.plusMillis(world.chance.between(0, 2_000));
      }
    }
  }

  private void deliverUnlessAWeekOld(Copy copy) {
    if (copies.getOrDefault(copy.item.key(), List.of()).contains(copy)) {
      super.write(copy.item, copy.condition);
    }
  }

  /** No request is a week late. */
  void nextWeek() {
    copies.clear();
  }
}
