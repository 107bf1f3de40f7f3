package dev.escrow.simulation.model;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A profile's data. Immutable.
 *
 * @param stamp names the {@link Revision} that this value is; zero for the template
 * @param ballast makes the profile large enough for snapshots
 */
public record Wallet(int stamp, long coins, long gems, List<Integer> items, String ballast) {
  public static final Wallet TEMPLATE = new Wallet(0, 100, 0, List.of(), "");

  /** Ballast of exactly this length changes a little with each revision, so layers pile up. */
  public static final int WORN_BALLAST = 10_000;

  public Wallet plus(Goods goods) {
    List<Integer> more = new ArrayList<>(items);
    more.addAll(goods.items());
    return new Wallet(stamp, coins + goods.coins(), gems + goods.gems(), more, ballast);
  }

  public Wallet minus(Goods goods) {
    List<Integer> fewer = new ArrayList<>(items);
    goods.items().forEach(item -> fewer.remove(item)); // One copy of each.
    return new Wallet(stamp, coins - goods.coins(), gems - goods.gems(), fewer, ballast);
  }

  public Goods goods() {
    return new Goods(coins, gems, items);
  }

  public boolean has(Goods goods) {
    return coins >= goods.coins() && gems >= goods.gems() && items.containsAll(goods.items());
  }

  public Wallet withCoins(long other) {
    return new Wallet(stamp, other, gems, items, ballast);
  }

  public Wallet withBallast(String other) {
    return new Wallet(stamp, coins, gems, items, other);
  }

  Wallet stamped(int other) {
    return new Wallet(other, coins, gems, items, worn(other));
  }

  private String worn(int seed) {
    if (ballast.length() != WORN_BALLAST) {
      return ballast;
    }
    SplittableRandom random = new SplittableRandom(seed);
    byte[] noise = new byte[random.nextInt(100, 600)];
    random.nextBytes(noise);
    String text = Base64.getEncoder().encodeToString(noise);
    int at = random.nextInt(WORN_BALLAST - text.length());
    return ballast.substring(0, at) + text + ballast.substring(at + text.length());
  }

  @Override
  public String toString() {
    return "r" + stamp + "(" + goods() + ", " + ballast.length() + " chars)";
  }
}
