package dev.escrow.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A profile whose changes are unguarded, so that anything applied twice shows. */
record Player(long coins, long gems, List<String> items, Set<String> skins) {
  static final Player NEW = new Player(100, 0, List.of(), Set.of());

  Player plus(long amount) {
    return new Player(coins + amount, gems, items, skins);
  }

  Player plusGems(long amount) {
    return new Player(coins, gems + amount, items, skins);
  }

  Player with(String item) {
    return new Player(coins, gems, Stream.concat(items.stream(), Stream.of(item)).toList(), skins);
  }

  Player without(String item) {
    List<String> left = new ArrayList<>(items);
    if (!left.remove(item)) {
      throw new IllegalStateException("no such item");
    }
    return new Player(coins, gems, left, skins);
  }

  Player wearing(String... others) {
    return new Player(coins, gems, items, Set.of(others));
  }
}
