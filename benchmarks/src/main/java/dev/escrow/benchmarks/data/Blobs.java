package dev.escrow.benchmarks.data;

import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Items as base64 of random bytes, as an engine's own compressed format is: the worst case. */
final class Blobs extends Shape<Blobs.Player> {
  private static final List<Comparator<String>> ORDERS =
      List.of(
          Comparator.naturalOrder(),
          Comparator.comparingInt(String::length),
          Comparator.comparingInt(String::hashCode));

  /** The profile. */
  public record Player(long coins, List<String> items) {}

  Blobs() {
    super("blobs", Player.class);
  }

  @Override
  public Player earn(Player player, long coins) {
    return new Player(player.coins + coins, player.items);
  }

  @Override
  Player create(int entries, Random random) {
    return new Player(50_000, Lists.of(entries, () -> blob(random)));
  }

  @Override
  Pair<Player> move(Player seller, Player buyer, Random random) {
    int sold = random.nextInt(seller.items.size());
    return new Pair<>(
        new Player(seller.coins, Lists.minus(seller.items, sold)),
        new Player(buyer.coins, Lists.plus(buyer.items, seller.items.get(sold))));
  }

  @Override
  long coins(Player player) {
    return player.coins;
  }

  @Override
  Stream<?> entries(Player player) {
    return player.items.stream();
  }

  @Override
  Player sorted(Player player, int rule) {
    return new Player(player.coins, Lists.sorted(player.items, ORDERS, rule));
  }

  @Override
  Player wear(Player player, Random random) {
    int used = random.nextInt(player.items.size());
    return new Player(player.coins, Lists.changed(player.items, used, old -> blob(random)));
  }

  private static String blob(Random random) {
    byte[] bytes = new byte[60 + random.nextInt(120)];
    random.nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }
}
