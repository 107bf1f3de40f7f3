package dev.escrow.simulation;

import java.util.Base64;
import java.util.SplittableRandom;

/** Text that hardly compresses, to push a profile over the thresholds for snapshots and chunks. */
final class Ballast {
  static final int LONGEST = 600_000;

  private static final String NOISE = noise();

  private Ballast() {}

  /** Nothing, or nearly this many characters. */
  static String draw(Chance chance, int most) {
    int length = chance.percent(25) ? 0 : chance.between(most * 9 / 10, most);
    int start = chance.between(0, NOISE.length() - length);
    return NOISE.substring(start, start + length);
  }

  private static String noise() {
    byte[] bytes = new byte[3 * LONGEST];
    new SplittableRandom(0).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }
}
