package dev.escrow.examples.market;

import dev.escrow.examples.game.Goods;
import java.util.regex.Pattern;

/** The items that the exploit makes. Each has its own name, so a copy of one can be noticed. */
final class Fakes {
  static final int MOST = 12;

  private static final Pattern NAME = Pattern.compile("fake gem [0-9]{1,18}");

  private Fakes() {}

  static String numbered(long number) {
    return "fake gem " + number;
  }

  /** One of each fake among these goods. */
  static Goods in(Goods goods) {
    return new Goods(0, goods.items().stream().filter(NAME.asMatchPredicate()).distinct().toList());
  }
}
