package dev.escrow.benchmarks.overload;

/**
 * Every scenario's profile. Changes are unguarded, so that one applied twice shows.
 *
 * @param coins starts at zero, and may go below it
 * @param progress raised by plain updates, which only a save makes durable
 * @param ballast makes the profile large
 */
record Purse(long coins, long progress, String ballast) {
  static final Purse NEW = new Purse(0, 0, "");

  /** Mail that brings one coin. */
  record Coin(long worth) {}

  Purse plus(long amount) {
    return new Purse(coins + amount, progress, ballast);
  }

  Purse played() {
    return new Purse(coins, progress + 1, ballast);
  }
}
