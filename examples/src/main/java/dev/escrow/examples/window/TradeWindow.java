package dev.escrow.examples.window;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Player;
import java.util.concurrent.CompletableFuture;

/**
 * The terms that two players have both accepted, who may be on different servers. The game carries
 * the offers and the acceptances between its servers, and Escrow carries the goods. The players'
 * store must allow remote transactions. Immutable.
 *
 * @param id chosen by a server, and chosen anew whenever either offer changes
 */
public record TradeWindow(String id, Side left, Side right) {
  /** What one player gives. */
  public record Side(String player, Goods gives) {}

  /**
   * Swaps the goods, on the server of either player. Both servers may call it at once: one hears
   * {@code Committed}, and the other {@code Duplicate}. Neither session ends.
   */
  public CompletableFuture<Outcome> complete(Game game, Profile<Player> local) {
    Side mine = local.key().equals(left.player) ? left : right;
    Side theirs = local.key().equals(left.player) ? right : left;
    if (!local.key().equals(mine.player)) {
      throw new IllegalArgumentException("the window is between two other players");
    }
    SharedProfile<Player> remote = game.players().existing(theirs.player);
    return game.escrow()
        .atomic(local, remote)
        .id("window/" + id)
        .run(
            tx -> {
              if (!tx.get(local).has(mine.gives) || !tx.get(remote).has(theirs.gives)) {
                tx.abort("Someone no longer has what they offered.");
              }
              tx.update(local, player -> player.minus(mine.gives).plus(theirs.gives));
              tx.update(remote, player -> player.minus(theirs.gives).plus(mine.gives));
            });
  }
}
