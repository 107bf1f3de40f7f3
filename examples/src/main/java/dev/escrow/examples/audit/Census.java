package dev.escrow.examples.audit;

import static java.util.Objects.requireNonNull;

import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Quoted;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that an economy held in storage at one instant. Immutable.
 *
 * @param auctions the open lots and their best bids
 */
public record Census(Map<String, Account> players, Goods guild, Goods auctions) {
  /**
   * One player.
   *
   * @param inbox the contents of mail that has been sent but not yet opened
   * @param holder the id of the server whose session holds the lock, alive or not
   */
  public record Account(Player player, Goods inbox, Optional<String> holder) {
    /** What the player holds, and what is on its way. */
    public Goods total() {
      return player.goods().plus(inbox);
    }
  }

  /** This player's account. */
  public Account of(String player) {
    return requireNonNull(players.get(player), player);
  }

  /** Every coin and item. */
  public Goods total() {
    return players.values().stream().map(Account::total).reduce(guild.plus(auctions), Goods::plus);
  }

  /** How the total differs from what it should be, item by item. Empty if it does not. */
  public List<String> differencesFrom(Goods expected) {
    Goods found = total();
    List<String> differences = new ArrayList<>();
    if (found.coins() != expected.coins()) {
      differences.add("there are " + found.coins() + " coins, not " + expected.coins());
    }
    List<String> extra = new ArrayList<>(found.items());
    for (String item : expected.items()) {
      if (!extra.remove(item)) {
        differences.add(Quoted.of(item) + " is lost");
      }
    }
    extra.forEach(item -> differences.add("there is one " + Quoted.of(item) + " too many"));
    return differences;
  }
}
