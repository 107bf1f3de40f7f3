package dev.escrow.benchmarks.rivals;

import java.util.concurrent.CompletableFuture;

/** A peer that a team writes on the SDK: a version check on each write, and no lock. */
public interface HandWritten extends Peer {
  /** Stores whatever {@link #start} left out. Call it before measuring a read. */
  default void storeInFull() {}

  /** Reads all of the first player. */
  void load();

  /** Reads the least that holds a player's coins, her version and one entry. */
  CompletableFuture<?> readForChange(int player);
}
