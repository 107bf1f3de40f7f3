package dev.escrow.examples.audit;

import dev.escrow.Outcome;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.GuildBank;
import dev.escrow.examples.game.Replies;
import dev.escrow.examples.game.Shop;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Who is in an economy, and what each player starts with. Immutable.
 *
 * @param starters by player, in the order to show them
 */
public record World(Map<String, Goods> starters) {
  /** The key of the one guild bank. */
  public static final String GUILD = "guild";

  /** The key of the one auction house. */
  public static final String AUCTION_HOUSE = "auction-house";

  public World {
    starters = Collections.unmodifiableMap(new LinkedHashMap<>(starters));
  }

  /** The players' keys. */
  public List<String> players() {
    return List.copyOf(starters.keySet());
  }

  /** All that the players start with. */
  public Goods total() {
    return starters.values().stream().reduce(Goods.NONE, Goods::plus);
  }

  /** Founds the guild, and gives each player the starter goods. This blocks. */
  public void populate(Game game) {
    GuildBank.found(game, GUILD).join();
    starters.forEach(
        (name, goods) -> {
          CompletableFuture<Outcome> grant =
              Shop.grant("starter/" + name, game.players().shared(name), goods, () -> {});
          if (Replies.tell(grant, reply -> {}).join() instanceof Outcome.Aborted aborted) {
            throw new IllegalStateException(aborted.message(), aborted.cause().orElse(null));
          }
        });
  }
}
