package dev.escrow.simulation;

import java.util.List;
import java.util.stream.Stream;

/**
 * The profile of the simulation of restores. Updates only ever add a multiple of {@link #LOOT} to
 * the coins, which is more than transactions can add up to, so the two can be told apart.
 *
 * @param ballast never changes, and makes checkpoints large
 */
record Hero(long coins, long gems, List<String> items, String ballast) {
  static final long START = 1_000_000;
  static final long LOOT = 1_000_000_000;

  /** What the release with the migration multiplies coins by. */
  static final long CENTS = 100;

  record Gift(String item) {}

  Hero plus(long moreCoins, long moreGems) {
    return new Hero(coins + moreCoins, gems + moreGems, items, ballast);
  }

  Hero with(String item) {
    return new Hero(coins, gems, Stream.concat(items.stream(), Stream.of(item)).toList(), ballast);
  }

  Hero withoutFirst() {
    return new Hero(coins, gems, items.subList(1, items.size()), ballast);
  }

  /** What transactions alone made of a profile in cents, whatever the order of its items. */
  Hero withoutLoot() {
    return new Hero(coins % (LOOT * CENTS), gems, items.stream().sorted().toList(), ballast);
  }

  @Override
  public String toString() {
    return coins + " coins, " + gems + " gems, " + items;
  }
}
