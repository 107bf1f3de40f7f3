package dev.escrow.examples.market;

/**
 * What the visitor is told about an action. Immutable.
 *
 * @param title names the trade or move that this answers; empty for any other action
 */
public record Answer(boolean ok, String title, String message) {
  /** An answer with no title. */
  public Answer(boolean ok, String message) {
    this(ok, "", message);
  }
}
