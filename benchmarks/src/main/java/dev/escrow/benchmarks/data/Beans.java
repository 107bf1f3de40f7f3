package dev.escrow.benchmarks.data;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** The item list again, as mutable objects, which Escrow must copy and check whole. */
final class Beans extends Shape<Beans.Player> {
  private static final List<Comparator<Piece>> ORDERS =
      List.of(
          Comparator.comparing(piece -> piece.type),
          Comparator.comparingInt(piece -> piece.level),
          Comparator.comparingLong(piece -> piece.acquired));

  /** The profile. */
  public static final class Player {
    public long coins;
    public List<Piece> items = new ArrayList<>();
  }

  /** A mutable {@link Gear}. */
  public static final class Piece {
    public String id = "";
    public String type = "";
    public int level;
    public int durability;
    public long acquired;
    public Map<String, Integer> affixes = new LinkedHashMap<>();
  }

  Beans() {
    super("beans", Player.class);
  }

  @Override
  public Player earn(Player player, long coins) {
    player.coins += coins;
    return player;
  }

  @Override
  Player create(int entries, Random random) {
    Player player = new Player();
    player.items.addAll(Lists.of(entries, () -> pieceOf(Gear.roll(random))));
    return earn(player, 50_000);
  }

  @Override
  Pair<Player> move(Player seller, Player buyer, Random random) {
    buyer.items.add(seller.items.remove(random.nextInt(seller.items.size())));
    return new Pair<>(seller, buyer);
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
    player.items = Lists.sorted(player.items, ORDERS, rule);
    return player;
  }

  @Override
  Player wear(Player player, Random random) {
    int used = random.nextInt(player.items.size());
    if (Gear.breaks(random)) {
      player.items.set(used, pieceOf(Gear.roll(random)));
    } else {
      player.items.get(used).durability--;
    }
    return player;
  }

  private static Piece pieceOf(Gear gear) {
    Piece piece = new Piece();
    piece.id = gear.id();
    piece.type = gear.type();
    piece.level = gear.level();
    piece.durability = gear.durability();
    piece.acquired = gear.acquired();
    gear.affixes().forEach(affix -> piece.affixes.put(affix.name(), affix.power()));
    return piece;
  }
}
