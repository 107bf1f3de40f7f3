package dev.escrow.examples.game;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Coins and items: a purse, a price or a parcel. Never negative, so no trade can run backwards.
 * Immutable.
 */
public record Goods(long coins, List<String> items) {
  /** No coins and no items. */
  public static final Goods NONE = of(0);

  public Goods {
    if (coins < 0) {
      throw new IllegalArgumentException("coins cannot be negative");
    }
    items = List.copyOf(items);
  }

  /** These coins and items. */
  public static Goods of(long coins, String... items) {
    return new Goods(coins, List.of(items));
  }

  /** Whether all of {@code part} is here. An item that it names twice must be here twice. */
  public boolean covers(Goods part) {
    List<String> left = new ArrayList<>(items);
    return coins >= part.coins && part.items.stream().allMatch(left::remove);
  }

  /** The sum. An overflow throws, which aborts the trade that caused it. */
  public Goods plus(Goods more) {
    return new Goods(
        Math.addExact(coins, more.coins),
        Stream.concat(items.stream(), more.items.stream()).toList());
  }

  /** The rest. It throws unless this {@link #covers} the part. */
  public Goods minus(Goods part) {
    List<String> left = new ArrayList<>(items);
    if (!part.items.stream().allMatch(left::remove)) {
      throw new IllegalArgumentException("an item is not here");
    }
    return new Goods(coins - part.coins, left);
  }

  /** Such as "30 coins, iron sword". */
  public String inWords() {
    List<String> parts = new ArrayList<>(items);
    if (coins > 0 || items.isEmpty()) {
      parts.add(0, coins + (coins == 1 ? " coin" : " coins"));
    }
    return String.join(", ", parts);
  }
}
