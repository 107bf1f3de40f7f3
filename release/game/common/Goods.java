import java.util.List;
import java.util.stream.Stream;

/** Coins and items, as a player holds them or a parcel carries them. */
public record Goods(long coins, List<String> items) {
  static final Goods NONE = new Goods(0, List.of());

  public Goods {
    items = items.stream().sorted().toList();
  }

  /** What a player is granted once. No two players' items are alike. */
  static Goods grantOf(String key) {
    return new Goods(100, List.of(key + "/shield", key + "/sword"));
  }

  /** What one trade moves: up to five coins, and one item. */
  Goods handful() {
    return new Goods(Math.min(5, coins), items.stream().limit(1).toList());
  }

  Goods plus(Goods more) {
    return new Goods(
        coins + more.coins, Stream.concat(items.stream(), more.items.stream()).toList());
  }

  Goods minus(Goods part) {
    return new Goods(
        coins - part.coins, items.stream().filter(item -> !part.items.contains(item)).toList());
  }
}
