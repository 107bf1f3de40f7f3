package dev.escrow.error;

import dev.escrow.ProfileId;
import org.jspecify.annotations.Nullable;

/**
 * Stored data has a format, a migration or a property that this server does not know. It is kept.
 */
public final class IncompatibleDataException extends EscrowException {
  private static final long serialVersionUID = 1;

  public IncompatibleDataException(@Nullable ProfileId profile, String problem) {
    super(profile, problem, null);
  }

  public IncompatibleDataException(
      @Nullable ProfileId profile, String problem, @Nullable Throwable cause) {
    super(profile, problem, cause);
  }
}
