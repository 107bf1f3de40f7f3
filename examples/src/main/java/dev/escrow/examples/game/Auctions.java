package dev.escrow.examples.game;

import static java.util.Objects.requireNonNull;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.SharedProfile;
import dev.escrow.Transaction;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * An auction house. It holds each lot and its best bid, and pays out by mail, so nobody has to be
 * online when an auction ends. Thread-safe.
 */
public final class Auctions {
  /** Goods on sale, and the best bid so far. The seller's own bid of nothing opens the bidding. */
  public record Lot(String seller, Goods goods, String bidder, long bid) {}

  /** The open lots by id. One profile has one lock, so a busy game spreads lots over several. */
  public record House(Map<String, Lot> lots) {
    /** A house with no lots. */
    public static final House EMPTY = new House(Map.of());

    House with(String id, Lot lot) {
      Map<String, Lot> changed = new HashMap<>(lots);
      changed.put(id, lot);
      return new House(changed);
    }

    House without(String id) {
      Map<String, Lot> changed = new HashMap<>(lots);
      changed.remove(id);
      return new House(changed);
    }
  }

  private final Game game;
  private final SharedProfile<House> house;

  /** The auction house of this name, which the game chooses and no client does. */
  public Auctions(Game game, String name) {
    this.game = game;
    this.house = game.auctions().shared(name);
  }

  /** Moves the goods into the house. The server chooses the lot's id, and never uses it again. */
  public CompletableFuture<Outcome> open(String lotId, Participant<Player> seller, Goods goods) {
    return game.escrow()
        .atomic(seller, house)
        .id("open/" + lotId)
        .run(
            tx -> {
              if (!tx.get(seller).has(goods)) {
                tx.abort("You do not have that to sell.");
              }
              Lot lot = new Lot(seller.key(), goods, seller.key(), 0);
              tx.update(seller, player -> player.minus(goods));
              tx.update(house, held -> held.with(lotId, lot));
            });
  }

  /** Takes the bid and refunds the one that it beats. Bids only rise, so the amount is an id. */
  public CompletableFuture<Outcome> bid(String lotId, Participant<Player> bidder, long coins) {
    Goods bid = Goods.of(coins);
    return game.escrow()
        .atomic(bidder, house)
        .id("bid/" + lotId + "/" + coins)
        .run(
            tx -> {
              Lot lot = openLot(tx, lotId);
              if (coins <= lot.bid()) {
                tx.abort("The bid is too low.");
              }
              if (!tx.get(bidder).has(bid)) {
                tx.abort("Not enough coins.");
              }
              Lot raised = new Lot(lot.seller(), lot.goods(), bidder.key(), coins);
              tx.update(bidder, player -> player.minus(bid));
              tx.update(house, held -> held.with(lotId, raised));
              if (lot.bid() > 0) {
                mail(tx, lot.bidder(), "You were outbid.", Goods.of(lot.bid()));
              }
            });
  }

  /** Mails the goods to the best bidder and the bid to the seller. Every server may try. */
  public CompletableFuture<Outcome> close(String lotId) {
    return game.escrow()
        .atomic(house)
        .id("close/" + lotId)
        .run(
            tx -> {
              Lot lot = openLot(tx, lotId);
              tx.update(house, held -> held.without(lotId));
              mail(tx, lot.bidder(), "The lot is yours.", lot.goods());
              if (lot.bid() > 0) {
                mail(tx, lot.seller(), "Your lot has sold.", Goods.of(lot.bid()));
              }
            });
  }

  private Lot openLot(Transaction tx, String lotId) {
    Lot lot = tx.get(house).lots().get(lotId);
    if (lot == null) {
      tx.abort("The auction is over.");
    }
    return requireNonNull(lot);
  }

  private void mail(Transaction tx, String recipient, String note, Goods contents) {
    tx.send(game.players(), recipient, new Parcel("the auction house", note, contents));
  }
}
