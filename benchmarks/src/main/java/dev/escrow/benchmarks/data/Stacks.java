package dev.escrow.benchmarks.data;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A record with a map from each kind of resource to its count. */
final class Stacks extends Shape<Stacks.Player> {
  /** The profile. Its resources are numbered from zero, so that a trade can pick one at random. */
  public record Player(long coins, Map<String, Integer> stacks) {}

  Stacks() {
    super("map", Player.class);
  }

  @Override
  public Player earn(Player player, long coins) {
    return new Player(player.coins + coins, player.stacks);
  }

  @Override
  Player create(int entries, Random random) {
    Map<String, Integer> stacks = new LinkedHashMap<>();
    for (int i = 0; i < entries; i++) {
      stacks.put(resource(i), 100 + random.nextInt(5000));
    }
    return new Player(50_000, stacks);
  }

  @Override
  Pair<Player> move(Player seller, Player buyer, Random random) {
    String sold = resource(random.nextInt(seller.stacks.size()));
    int count = 1 + random.nextInt(20);
    return new Pair<>(plus(seller, sold, -count), plus(buyer, sold, count));
  }

  @Override
  long coins(Player player) {
    return player.coins;
  }

  @Override
  Stream<?> entries(Player player) {
    return player.stacks.entrySet().stream();
  }

  @Override
  boolean hasOrder() {
    return false;
  }

  @Override
  Player sorted(Player player, int rule) {
    throw new UnsupportedOperationException("a map has no order");
  }

  @Override
  Player wear(Player player, Random random) {
    return plus(player, resource(random.nextInt(player.stacks.size())), 1);
  }

  private static String resource(int number) {
    return Gear.rollType(new Random(number * 0x9E3779B97F4A7C15L)) + "_" + number;
  }

  private static Player plus(Player player, String resource, int count) {
    Map<String, Integer> stacks = new LinkedHashMap<>(player.stacks);
    stacks.merge(resource, count, Integer::sum);
    return new Player(player.coins, stacks);
  }
}
