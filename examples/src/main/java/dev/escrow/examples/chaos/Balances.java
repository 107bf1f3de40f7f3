package dev.escrow.examples.chaos;

import dev.escrow.examples.game.Goods;
import java.util.Map;
import java.util.TreeMap;

/** How much of each thing each account has, by plain addition. One thread. */
final class Balances {
  private final Map<String, Map<String, Long>> accounts = new TreeMap<>();

  /** Adds the goods if the sign is 1, and subtracts them if it is -1. */
  void add(String account, Goods goods, int sign) {
    Map<String, Long> held = accounts.computeIfAbsent(account, key -> new TreeMap<>());
    held.merge("coins", sign * goods.coins(), Long::sum);
    goods.items().forEach(item -> held.merge(item, (long) sign, Long::sum));
    held.values().removeIf(count -> count == 0);
  }

  /** The accounts that do not come to nothing, each with what is left. */
  Map<String, Map<String, Long>> remainders() {
    Map<String, Map<String, Long>> left = new TreeMap<>(accounts);
    left.values().removeIf(Map::isEmpty);
    return left;
  }
}
