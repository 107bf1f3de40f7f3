package dev.escrow.error;

import dev.escrow.ProfileId;
import org.jspecify.annotations.Nullable;

/** A write may or may not have applied, and this server cannot learn which. Do not repeat it. */
public final class OutcomeUnknownException extends EscrowException {
  private static final long serialVersionUID = 1;

  public OutcomeUnknownException(@Nullable ProfileId profile, String problem) {
    super(profile, problem, null);
  }

  public OutcomeUnknownException(
      @Nullable ProfileId profile, String problem, @Nullable Throwable cause) {
    super(profile, problem, cause);
  }
}
