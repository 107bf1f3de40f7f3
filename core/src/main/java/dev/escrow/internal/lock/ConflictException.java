package dev.escrow.internal.lock;

/** Ends an optimistic try. The transaction then takes its locks, and no caller ever sees this. */
public final class ConflictException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ConflictException() {
    super("another writer was there first", null, false, false);
  }
}
