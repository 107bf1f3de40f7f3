package dev.escrow.benchmarks.data;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A record with one long list of items. */
public final class ItemList extends Shape<ItemList.Player> {
  /** The profile. */
  public record Player(long coins, List<Gear> items) {}

  public ItemList() {
    super("list", Player.class);
  }

  @Override
  public Player earn(Player player, long coins) {
    return new Player(player.coins + coins, player.items);
  }

  @Override
  Player create(int entries, Random random) {
    return new Player(50_000, Lists.of(entries, () -> Gear.roll(random)));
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
    return new Player(player.coins, Lists.sorted(player.items, Gear.ORDERS, rule));
  }

  @Override
  Player wear(Player player, Random random) {
    int used = random.nextInt(player.items.size());
    return new Player(player.coins, Lists.changed(player.items, used, gear -> gear.worn(random)));
  }
}
