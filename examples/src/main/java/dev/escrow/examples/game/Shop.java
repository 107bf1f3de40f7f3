package dev.escrow.examples.game;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import java.util.concurrent.CompletableFuture;

/** Grants what was bought with money. Call it on any thread. */
public final class Shop {
  private Shop() {}

  /**
   * Grants a purchase exactly once, however often the app store or the player sends its receipt.
   *
   * @param receiptId the app store's id, once the app store has confirmed it
   * @param acknowledge tells the app store to stop sending it. It runs only when the goods are
   *     durable, and again for a replay, since the first acknowledgement may have been lost.
   */
  public static CompletableFuture<Outcome> grant(
      String receiptId, Participant<Player> buyer, Goods goods, Runnable acknowledge) {
    return buyer
        .redeem(receiptId, player -> player.plus(goods))
        .thenApply(
            outcome -> {
              // Pending or aborted: say nothing, and the app store will send the receipt again.
              if (outcome.applied()) {
                acknowledge.run();
              }
              return outcome;
            });
  }
}
