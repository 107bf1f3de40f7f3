package dev.escrow.internal.text;

import dev.escrow.error.EscrowException;
import dev.escrow.storage.StorageException;
import org.jspecify.annotations.Nullable;

/**
 * Copies failures for a log. An exception from the game's code or from a parser may quote profile
 * data, so the copy has its class and its stack trace, but not its message.
 */
public final class Redaction {
  private static final int CAUSES_SHOWN = 6;

  private Redaction() {}

  /** A copy that keeps only the messages that Escrow and its storage adapter wrote. */
  public static @Nullable Throwable forLog(@Nullable Throwable failure) {
    return copy(failure, CAUSES_SHOWN);
  }

  private static @Nullable Throwable copy(@Nullable Throwable failure, int depth) {
    if (failure == null || depth == 0) {
      return null;
    }
    boolean own = failure instanceof EscrowException || failure instanceof StorageException;
    Throwable copy =
        new Copy(
            own || failure instanceof Copy
                ? failure.toString()
                : failure.getClass().getName() + " (message withheld)",
            copy(failure.getCause(), depth - 1));
    copy.setStackTrace(failure.getStackTrace());
    return copy;
  }

  /** Prints as the failure that it stands for. */
  @SuppressWarnings("OverrideThrowableToString")
  private static final class Copy extends RuntimeException {
    private static final long serialVersionUID = 1;

    Copy(String description, @Nullable Throwable cause) {
      super(description, cause);
    }

    @Override
    public String toString() {
      return String.valueOf(getMessage());
    }
  }
}
