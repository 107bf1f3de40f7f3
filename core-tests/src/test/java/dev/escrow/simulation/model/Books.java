package dev.escrow.simulation.model;

import java.util.Map;
import java.util.TreeMap;

/** A balance of coins, of gems and of each item, which must come to nothing. */
final class Books {
  private final Map<Integer, Integer> items = new TreeMap<>();
  private long coins;
  private long gems;

  /** Enters goods that came into the economy. */
  void minted(Goods goods) {
    add(-1, goods);
  }

  /** Enters goods that are still in the economy, or left it in a way that is allowed. */
  void found(Goods goods) {
    add(1, goods);
  }

  boolean balance() {
    return coins == 0 && gems == 0 && items.isEmpty();
  }

  private void add(int sign, Goods goods) {
    coins += sign * goods.coins();
    gems += sign * goods.gems();
    goods.items().forEach(item -> items.merge(item, sign, (a, b) -> a + b == 0 ? null : a + b));
  }

  @Override
  public String toString() {
    return "a surplus of %d coins, of %d gems, and of each of these items: %s"
        .formatted(coins, gems, items);
  }
}
