package dev.escrow.storage;

import org.jspecify.annotations.Nullable;

/** A failed storage call, sorted by what core should do next. */
public final class StorageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What a failure says about the call. */
  public enum Kind {
    /**
     * May pass, like a throttle or a broken connection. The call may have applied, or still may.
     */
    RETRY,
    /** Will not pass by itself, like a denial. An earlier try within the call may have applied. */
    FATAL,
    /** As {@link #FATAL}, and certain that the call did not apply and never will. */
    REFUSED
  }

  private final Kind kind;

  /** The message should name the action that failed, and hold no profile data. */
  public StorageException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** What this failure says about the call. */
  public Kind kind() {
    return kind;
  }
}
