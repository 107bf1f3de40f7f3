package dev.escrow.simulation;

import dev.escrow.simulation.model.Wallet;
import java.util.Base64;
import java.util.SplittableRandom;

/** Text that hardly compresses, to push a profile over the thresholds for snapshots and chunks. */
final class Ballast {
  static final int LONGEST = 600_000;

  private static final String NOISE = noise();

  private Ballast() {}

  /** Nothing, or nearly this many characters. Ballast that wears is always drawn the same. */
  static String draw(Chance chance, int most) {
    if (most == Wallet.WORN_BALLAST) {
      return NOISE.substring(0, most);
    }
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
