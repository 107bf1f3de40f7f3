package dev.escrow.examples.market;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Player;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/**
 * A trade to run. Immutable.
 *
 * @param id the transaction's
 * @param players the first one's server runs it, and the others stay where they are
 * @param others whatever else it touches
 * @param trade is given the first player's session
 */
record Order(
    String title,
    String id,
    List<String> players,
    List<Subject> others,
    BiFunction<Game, Profile<Player>, CompletableFuture<Outcome>> trade) {

  /** The player who asked for it. */
  String actor() {
    return players.get(0);
  }

  /** All that its storage calls can be about. */
  List<Subject> subjects() {
    List<Subject> touched = new ArrayList<>(others);
    players.forEach(player -> touched.add(Subject.player(player)));
    touched.add(Subject.transaction(id));
    return touched;
  }
}
