package dev.escrow.benchmarks.rivals;

/** Two stored players who trade back and forth. Each call blocks until it is durable. */
public interface Market {
  /** Moves one item and some coins; the players take turns to sell. */
  void trade();
}
