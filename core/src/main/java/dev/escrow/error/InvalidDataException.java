package dev.escrow.error;

import dev.escrow.ProfileId;
import org.jspecify.annotations.Nullable;

/** A value failed a validator or a migration, or would not read back equal. Nothing changed. */
public final class InvalidDataException extends EscrowException {
  private static final long serialVersionUID = 1;

  public InvalidDataException(@Nullable ProfileId profile, String problem) {
    super(profile, problem, null);
  }

  public InvalidDataException(
      @Nullable ProfileId profile, String problem, @Nullable Throwable cause) {
    super(profile, problem, cause);
  }
}
