package dev.escrow.simulation.model;

import java.util.List;

/**
 * Some coins and items. An item has a twin only if a gift's id was pruned and used again.
 * Immutable.
 */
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
