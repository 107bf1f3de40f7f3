package dev.escrow.error;

import dev.escrow.ProfileId;
import org.jspecify.annotations.Nullable;

/** The session has ended or is blocked, or the server has closed. Nothing changed. */
public final class ProfileInactiveException extends EscrowException {
  private static final long serialVersionUID = 1;

  public ProfileInactiveException(@Nullable ProfileId profile, String problem) {
    super(profile, problem, null);
  }

  public ProfileInactiveException(
      @Nullable ProfileId profile, String problem, @Nullable Throwable cause) {
    super(profile, problem, cause);
  }
}
