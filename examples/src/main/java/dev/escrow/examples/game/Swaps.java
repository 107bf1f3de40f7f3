package dev.escrow.examples.game;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Any number of players swap at once. Call it on any thread. */
public final class Swaps {
  private Swaps() {}

  /** What one player puts on the table. */
  public record Stake(Participant<Player> player, Goods goods) {}

  /**
   * Passes each stake to the next player, and the last to the first: all of them, or none.
   *
   * @param swapId chosen when the trade window opens, so that confirming twice swaps once
   */
  public static CompletableFuture<Outcome> passAround(
      Game game, String swapId, List<Stake> stakes) {
    List<Stake> ring = List.copyOf(stakes);
    return game.escrow()
        .atomic(ring.stream().map(Stake::player).toList())
        .id(swapId)
        .memo("swap")
        .run(
            tx -> {
              // Collect every stake first, so that nobody pays with what this swap gives them.
              for (Stake stake : ring) {
                if (!tx.get(stake.player()).has(stake.goods())) {
                  tx.abort("Someone no longer has what they offered.");
                }
                tx.update(stake.player(), player -> player.minus(stake.goods()));
              }
              for (int i = 0; i < ring.size(); i++) {
                Goods passed = ring.get(i).goods();
                tx.update(ring.get((i + 1) % ring.size()).player(), player -> player.plus(passed));
              }
            });
  }
}
