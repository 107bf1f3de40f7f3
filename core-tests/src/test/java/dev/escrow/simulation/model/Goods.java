package dev.escrow.simulation.model;

import java.util.List;

/**
 * Some coins, gems and items. An item has a twin only if a gift's id was pruned and used again, or
 * an import brought it back. Immutable.
 */
public record Goods(long coins, long gems, List<Integer> items) {
  public static final Goods NONE = coins(0);

  public static Goods coins(long coins) {
    return new Goods(coins, 0, List.of());
  }

  public Goods withoutGems() {
    return new Goods(coins, 0, items);
  }

  @Override
  public String toString() {
    return coins + " coins, " + gems + " gems" + (items.isEmpty() ? "" : " and " + items);
  }
}
