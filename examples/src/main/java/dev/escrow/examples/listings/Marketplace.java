package dev.escrow.examples.listings;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Parcel;
import dev.escrow.examples.game.Player;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Sells items for players who need not be online. Each listing is a profile of its own, so buyers
 * of different listings never wait for each other. {@link Catalogue} finds them. Thread-safe.
 */
public final class Marketplace {
  private final Game game;
  private final ProfileStore<Listing> listings;

  /** Declares the store. Make one for each server. */
  public Marketplace(Game game) {
    this.game = game;
    this.listings =
        game.escrow()
            .store("listings", Listing.class)
            .template(Listing.BLANK)
            .attribute("listing", Listing::id)
            .attribute("category", Listing::category)
            .attribute("price", Listing::price)
            .attribute("item", Listing::item)
            .build();
  }

  /** Moves the item into a new listing. The server chooses its id, and never uses that again. */
  public CompletableFuture<Outcome> list(
      String id, Participant<Player> seller, String item, Listing.Category category, long price) {
    Listing offer = new Listing(id, seller.key(), item, category, price);
    SharedProfile<Listing> listing = listings.shared(id).withOwners(Set.of(seller.key()));
    return game.escrow()
        .atomic(seller, listing)
        .id("list/" + id)
        .run(
            tx -> {
              if (tx.exists(listing)) {
                tx.abort("That listing exists already.");
              }
              if (!tx.get(seller).has(Goods.of(0, item))) {
                tx.abort("You do not have that to sell.");
              }
              tx.update(seller, player -> player.minus(Goods.of(0, item)));
              tx.set(listing, offer);
            });
  }

  /** Gives the buyer the item, deletes the listing and mails the price to the seller, at once. */
  public CompletableFuture<Outcome> buy(String id, Participant<Player> buyer) {
    SharedProfile<Listing> listing = listings.existing(id);
    return game.escrow()
        .atomic(buyer, listing)
        .id("buy/" + id)
        .run(
            tx -> {
              Listing offer = tx.get(listing);
              Goods price = Goods.of(offer.price());
              if (!tx.get(buyer).has(price)) {
                tx.abort("Not enough coins.");
              }
              tx.update(buyer, player -> player.minus(price).plus(Goods.of(0, offer.item())));
              tx.delete(listing);
              tx.send(
                  game.players().existing(offer.seller()),
                  new Parcel("the marketplace", "Your item has sold.", price));
            });
  }

  /** Deletes a listing and returns the item, if this player is its seller. */
  public CompletableFuture<Outcome> withdraw(String id, Participant<Player> seller) {
    SharedProfile<Listing> listing = listings.existing(id);
    return game.escrow()
        .atomic(seller, listing)
        .id("unlist/" + id)
        .run(
            tx -> {
              Listing offer = tx.get(listing);
              if (!offer.seller().equals(seller.key())) {
                tx.abort("That is not your listing.");
              }
              tx.update(seller, player -> player.plus(Goods.of(0, offer.item())));
              tx.delete(listing);
            });
  }
}
