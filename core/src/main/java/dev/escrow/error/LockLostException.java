package dev.escrow.error;

import dev.escrow.ProfileId;
import org.jspecify.annotations.Nullable;

/** Another server or an operator took the lock. Updates since the last save are gone. */
public final class LockLostException extends EscrowException {
  private static final long serialVersionUID = 1;

  public LockLostException(@Nullable ProfileId profile, String problem) {
    super(profile, problem, null);
  }

  public LockLostException(@Nullable ProfileId profile, String problem, @Nullable Throwable cause) {
    super(profile, problem, cause);
  }
}
