package dev.escrow.error;

import dev.escrow.ProfileId;
import org.jspecify.annotations.Nullable;

/** Stored data is damaged or incomplete. It is kept as it is, and never read as a value. */
public final class CorruptDataException extends EscrowException {
  private static final long serialVersionUID = 1;

  public CorruptDataException(@Nullable ProfileId profile, String problem) {
    super(profile, problem, null);
  }

  public CorruptDataException(
      @Nullable ProfileId profile, String problem, @Nullable Throwable cause) {
    super(profile, problem, cause);
  }
}
