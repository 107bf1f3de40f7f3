package dev.escrow.examples.listings;

/** One item on sale. While the listing exists, the item is in it and nowhere else. Immutable. */
public record Listing(String id, String seller, String item, Category category, long price) {
  /** Every store needs a template, but no listing is ever saved as this one. */
  static final Listing BLANK = new Listing("none", "nobody", "nothing", Category.OTHER, 0);

  /** What buyers browse by. */
  public enum Category {
    WEAPONS,
    ARMOUR,
    OTHER
  }

  public Listing {
    if (price < 0) {
      throw new IllegalArgumentException("a price cannot be negative");
    }
  }
}
