package dev.escrow.error;

import dev.escrow.ProfileId;
import org.jspecify.annotations.Nullable;

/**
 * The wait limit passed, a queue is full, or the server is overloaded or cannot work. Nothing
 * changed.
 */
public final class BusyException extends EscrowException {
  private static final long serialVersionUID = 1;

  public BusyException(@Nullable ProfileId profile, String problem) {
    super(profile, problem, null);
  }

  public BusyException(@Nullable ProfileId profile, String problem, @Nullable Throwable cause) {
    super(profile, problem, cause);
  }
}
