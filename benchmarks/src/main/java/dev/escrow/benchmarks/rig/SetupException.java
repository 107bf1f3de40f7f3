package dev.escrow.benchmarks.rig;

/** Something that a section needs is not installed. The message says what to do. */
public final class SetupException extends RuntimeException {
  private static final long serialVersionUID = 1;

  SetupException(String message) {
    super(message);
  }
}
