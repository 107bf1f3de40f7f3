package dev.escrow.examples.game;

/**
 * Mail with goods in it. Immutable.
 *
 * @param note the sender's own text: never treat it as markup
 */
public record Parcel(String sender, String note, Goods contents) {
  public Parcel {
    Notes.check(note);
  }
}
