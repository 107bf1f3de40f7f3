package dev.escrow.simulation.model;

import java.util.List;

/** Some coins and items. Each item's number is minted once. Immutable. */
public record Goods(long coins, List<Integer> items) {
  public static final Goods NONE = coins(0);

  public static Goods coins(long coins) {
    return new Goods(coins, List.of());
  }

  @Override
  public String toString() {
    return coins + " coins" + (items.isEmpty() ? "" : " and " + items);
  }
}
