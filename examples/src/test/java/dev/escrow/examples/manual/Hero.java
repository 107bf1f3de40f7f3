package dev.escrow.examples.manual;

/** The profile type of the manual's samples. */
record Hero(long coins, int level) {
  Hero plus(long amount) {
    return new Hero(coins + amount, level);
  }
}
