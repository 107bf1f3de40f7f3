package dev.escrow.benchmarks.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Records within records: chests that hold bags that hold items. */
final class Chests extends Shape<Chests.Player> {
  private static final int BAGS_PER_CHEST = 6;
  private static final int ITEMS_PER_BAG = 12;

  /** The profile. */
  public record Player(long coins, List<Chest> chests) {}

  /** A chest somewhere in the world. */
  public record Chest(int x, int y, List<Bag> bags) {}

  /** A bag in a chest. */
  public record Bag(String label, List<Gear> items) {}

  private record Place(int chest, int bag) {
    static Place anyIn(Player player, Random random) {
      int chest = random.nextInt(player.chests.size());
      return new Place(chest, random.nextInt(player.chests.get(chest).bags.size()));
    }

    static Place filledIn(Player player, Random random) {
      return Stream.generate(() -> anyIn(player, random))
          .filter(place -> !place.items(player).isEmpty())
          .findFirst()
          .orElseThrow();
    }

    List<Gear> items(Player player) {
      return player.chests.get(chest).bags.get(bag).items;
    }

    Player with(Player player, List<Gear> items) {
      UnaryOperator<Chest> refill =
          it -> new Chest(it.x, it.y, Lists.changed(it.bags, bag, b -> new Bag(b.label, items)));
      return new Player(player.coins, Lists.changed(player.chests, chest, refill));
    }
  }

  Chests() {
    super("nested", Player.class);
  }

  @Override
  public Player earn(Player player, long coins) {
    return new Player(player.coins + coins, player.chests);
  }

  @Override
  Player create(int entries, Random random) {
    List<Chest> chests = new ArrayList<>();
    for (int left = entries; left > 0; ) {
      List<Bag> bags = new ArrayList<>();
      for (; left > 0 && bags.size() < BAGS_PER_CHEST; left -= ITEMS_PER_BAG) {
        List<Gear> items = Lists.of(Math.min(left, ITEMS_PER_BAG), () -> Gear.roll(random));
        bags.add(new Bag(Gear.rollType(random), items));
      }
      chests.add(new Chest(random.nextInt(4000), random.nextInt(4000), bags));
    }
    return new Player(50_000, chests);
  }

  @Override
  Pair<Player> move(Player seller, Player buyer, Random random) {
    Place from = Place.filledIn(seller, random);
    Place to = Place.anyIn(buyer, random);
    List<Gear> offered = from.items(seller);
    int sold = random.nextInt(offered.size());
    return new Pair<>(
        from.with(seller, Lists.minus(offered, sold)),
        to.with(buyer, Lists.plus(to.items(buyer), offered.get(sold))));
  }

  @Override
  long coins(Player player) {
    return player.coins;
  }

  /** Each chest is an entry, and so is each item, with its place. */
  @Override
  Stream<?> entries(Player player) {
    List<List<?>> entries = new ArrayList<>();
    for (int c = 0; c < player.chests.size(); c++) {
      Chest chest = player.chests.get(c);
      entries.add(List.of(c, chest.x, chest.y, chest.bags.stream().map(Bag::label).toList()));
      for (int b = 0; b < chest.bags.size(); b++) {
        for (Gear gear : chest.bags.get(b).items) {
          entries.add(List.of(c, b, gear));
        }
      }
    }
    return entries.stream();
  }

  /** Sorts within each bag. */
  @Override
  Player sorted(Player player, int rule) {
    UnaryOperator<Bag> tidy = bag -> new Bag(bag.label, Lists.sorted(bag.items, Gear.ORDERS, rule));
    return new Player(
        player.coins,
        player.chests.stream()
            .map(it -> new Chest(it.x, it.y, it.bags.stream().map(tidy).toList()))
            .toList());
  }

  @Override
  Player wear(Player player, Random random) {
    Place place = Place.filledIn(player, random);
    List<Gear> items = place.items(player);
    return place.with(
        player, Lists.changed(items, random.nextInt(items.size()), gear -> gear.worn(random)));
  }
}
