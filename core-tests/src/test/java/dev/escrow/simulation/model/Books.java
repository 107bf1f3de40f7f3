package dev.escrow.simulation.model;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A balance of coins and of each item, which must come to nothing. */
final class Books {
  private final Map<Integer, Integer> items = new TreeMap<>();
  private long coins;

  void minted(Goods goods) {
    add(-1, goods.coins(), goods.items());
  }

  void found(long someCoins, List<Integer> someItems) {
    add(1, someCoins, someItems);
  }

  boolean balance() {
    return coins == 0 && items.isEmpty();
  }

  private void add(int sign, long someCoins, List<Integer> someItems) {
    coins += sign * someCoins;
    someItems.forEach(item -> items.merge(item, sign, (a, b) -> a + b == 0 ? null : a + b));
  }

  @Override
  public String toString() {
    return "a surplus of " + coins + " coins, and of each of these items: " + items;
  }
}
