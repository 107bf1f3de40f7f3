package dev.escrow.examples.market;

import dev.escrow.examples.game.Offer;
import dev.escrow.examples.market.MarketState.Stall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The latest offers. They are only promises, so they live in memory. Thread-safe. */
final class Stalls {
  private static final int MOST = 5;

  private final Map<String, Stall> oldestFirst = new LinkedHashMap<>();

  /** Replaces any open offer of the same item. A sold offer is the first to make room. */
  synchronized void add(Offer offer) {
    oldestFirst
        .values()
        .removeIf(stall -> stall.buyer() == null && stall.offer().item().equals(offer.item()));
    if (oldestFirst.size() == MOST) {
      List<Stall> all = all();
      oldestFirst.remove(
          all.stream()
              .filter(stall -> stall.buyer() != null)
              .findFirst()
              .orElse(all.get(0))
              .offer()
              .id());
    }
    oldestFirst.put(offer.id(), new Stall(offer, null));
  }

  synchronized Offer get(String id) {
    Stall stall = oldestFirst.get(id);
    if (stall == null) {
      throw new Refusal("That offer is gone.");
    }
    return stall.offer();
  }

  synchronized void sold(Offer offer, String buyer) {
    oldestFirst.replace(offer.id(), new Stall(offer, buyer));
  }

  synchronized List<Stall> all() {
    return List.copyOf(oldestFirst.values());
  }
}
