package dev.escrow.examples.game;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import java.util.concurrent.CompletableFuture;

/** One player buys from another. Call it on any thread. */
public final class Sales {
  private Sales() {}

  /**
   * Sells the offer at most once. The offer's id is the transaction's, so a second click is a
   * {@code Duplicate}, and a second buyer gets {@code ID_IN_USE}.
   */
  public static CompletableFuture<Outcome> accept(
      Game game, Offer offer, Participant<Player> seller, Participant<Player> buyer) {
    if (!seller.key().equals(offer.seller())) {
      throw new IllegalArgumentException("the offer is another seller's");
    }
    Goods item = Goods.of(0, offer.item());
    Goods price = Goods.of(offer.price());
    return game.escrow()
        .atomic(seller, buyer)
        .id(offer.id())
        .memo("sale")
        .run(
            tx -> {
              // Check in here: anything read before the body may be out of date by now.
              if (!tx.get(seller).has(item)) {
                tx.abort("The seller no longer has it.");
              }
              if (!tx.get(buyer).has(price)) {
                tx.abort("Not enough coins.");
              }
              tx.update(seller, player -> player.minus(item).plus(price));
              tx.update(buyer, player -> player.minus(price).plus(item));
            });
  }
}
