package dev.escrow.dynamodb;

/** A request, an item or a table that Escrow cannot use. The message holds no profile data. */
final class Unfit extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unfit(String reason) {
    super(reason, null, false, false);
  }
}
