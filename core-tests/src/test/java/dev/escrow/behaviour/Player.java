package dev.escrow.behaviour;

import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A profile whose changes are unguarded, so that anything applied twice shows. */
record Player(long coins, List<String> items) {
  static final Player NEW = of(100);

  static Player of(long coins, String... items) {
    return new Player(coins, List.of(items));
  }

  /** Text that compresses to three quarters of its length at best. */
  static String noise(long seed, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes).substring(0, length);
  }

  Player plus(long amount) {
    return new Player(coins + amount, items);
  }

  Player with(String item) {
    return new Player(coins, Stream.concat(items.stream(), Stream.of(item)).toList());
  }

  Player without(String item) {
    return new Player(coins, items.stream().filter(held -> !held.equals(item)).toList());
  }

  @Override
  public String toString() {
    return coins
        + " coins, "
        + items.stream().map(i -> i.length() > 20 ? i.length() + " characters" : i).toList();
  }
}
