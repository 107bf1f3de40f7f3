package dev.escrow.examples.market;

import dev.escrow.examples.audit.Census;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Offer;
import dev.escrow.examples.market.MarketState.Stall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The latest offers. They are only promises, so they live in memory, but whether one is sold or
 * void is read from storage. Thread-safe.
 */
final class Stalls {
  static final int MOST = 5;

  private final Ledger ledger;
  private final Map<String, Stall> oldestFirst = new LinkedHashMap<>();

  Stalls(Ledger ledger) {
    this.ledger = ledger;
  }

  /** Replaces the seller's open offer of the same item. Only a sold offer makes room. */
  synchronized void add(Offer offer, Census census) {
    if (!canDeliver(offer, census)) {
      throw new Refusal(offer.seller() + " does not have that.");
    }
    open().stream()
        .filter(old -> old.seller().equals(offer.seller()) && old.item().equals(offer.item()))
        .forEach(this::remove);
    if (oldestFirst.size() == MOST) {
      remove(
          all().stream()
              .filter(stall -> stall.buyer() != null)
              .findFirst()
              .orElseThrow(
                  () -> new Refusal("At most " + MOST + " offers can be open. Buy one first."))
              .offer());
    }
    oldestFirst.put(offer.id(), new Stall(offer, null));
  }

  /**
   * Marks the offers that the ledger shows as sold, and removes those whose item has gone another
   * way. The ledger is read after the census, so it holds any sale that the census saw. This
   * blocks.
   */
  void review(Census census) {
    for (Offer offer : open()) {
      Optional<String> buyer =
          ledger.playersIn(offer.id()).stream()
              .flatMap(players -> players.stream().filter(name -> !name.equals(offer.seller())))
              .findAny();
      if (buyer.isPresent()) {
        sold(offer, buyer.get());
      } else if (!canDeliver(offer, census)) {
        remove(offer);
      }
    }
  }

  synchronized Offer get(String id) {
    Stall stall = oldestFirst.get(id);
    if (stall == null) {
      throw new Refusal("That offer is gone.");
    }
    return stall.offer();
  }

  synchronized List<Stall> all() {
    return List.copyOf(oldestFirst.values());
  }

  List<Offer> open() {
    return all().stream().filter(stall -> stall.buyer() == null).map(Stall::offer).toList();
  }

  private synchronized void sold(Offer offer, String buyer) {
    oldestFirst.replace(offer.id(), new Stall(offer, buyer));
  }

  private synchronized void remove(Offer offer) {
    oldestFirst.remove(offer.id());
  }

  private static boolean canDeliver(Offer offer, Census census) {
    return census.of(offer.seller()).player().has(Goods.of(0, offer.item()));
  }
}
