package dev.escrow.examples.market;

/** An action that cannot be taken now. The message is for the visitor. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }
}
