package dev.escrow.error;

import dev.escrow.ProfileId;
import org.jspecify.annotations.Nullable;

/**
 * Storage refused a call, or failed it past the retry budget, or a store's first load failed. A
 * failed save may still land.
 */
public final class StorageFailedException extends EscrowException {
  private static final long serialVersionUID = 1;

  public StorageFailedException(@Nullable ProfileId profile, String problem) {
    super(profile, problem, null);
  }

  public StorageFailedException(
      @Nullable ProfileId profile, String problem, @Nullable Throwable cause) {
    super(profile, problem, cause);
  }
}
