package dev.escrow.examples.game;

/**
 * A seller's promise to part with one item. Immutable.
 *
 * @param id chosen by the server when the offer is made, and never used for anything else
 * @param note the seller's own text: never treat it as markup
 */
public record Offer(String id, String seller, String item, long price, String note) {
  public Offer {
    if (price < 0) {
      throw new IllegalArgumentException("a price cannot be negative");
    }
    Notes.check(note);
  }
}
