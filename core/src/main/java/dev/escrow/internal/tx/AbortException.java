package dev.escrow.internal.tx;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.error.BusyException;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.EscrowException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.LockLostException;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.error.ProfileNotFoundException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.error.TooLargeException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends a transaction, before its commit, for a reason that no public exception stands for. */
public final class AbortException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final AbortReason reason;
  private final @Nullable ProfileId profile;

  public AbortException(
      AbortReason reason, @Nullable ProfileId profile, String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
    this.reason = reason;
    this.profile = profile;
  }

  /** The outcome that a failure before the commit amounts to. */
  public static Outcome.Aborted outcomeOf(Throwable failure) {
    // Only Escrow's own messages are sure to hold no profile data.
    String message =
        failure instanceof AbortException || failure instanceof EscrowException
            ? String.valueOf(failure.getMessage())
            : failure.getClass().getName();
    if (failure instanceof AbortException abort) {
      return new Outcome.Aborted(
          abort.reason,
          abort.profile == null ? message : abort.profile + ": " + message,
          Optional.ofNullable(abort.profile),
          Optional.ofNullable(abort.getCause()));
    }
    Optional<ProfileId> profile =
        failure instanceof EscrowException known ? known.profile() : Optional.empty();
    return new Outcome.Aborted(reasonFor(failure), message, profile, Optional.of(failure));
  }

  /** What a call that has no outcomes fails with, after its transaction has aborted. */
  public static Throwable failureOf(ProfileId profile, Outcome.Aborted aborted) {
    return aborted
        .cause()
        .orElseGet(
            () ->
                aborted.reason() == AbortReason.LOCK_LOST
                    ? new LockLostException(profile, aborted.message())
                    : new BusyException(profile, aborted.message()));
  }

  private static AbortReason reasonFor(Throwable failure) {
    if (failure instanceof InvalidDataException) {
      return AbortReason.INVALID_DATA;
    } else if (failure instanceof TooLargeException) {
      return AbortReason.TOO_LARGE;
    } else if (failure instanceof ProfileInactiveException) {
      return AbortReason.PROFILE_INACTIVE;
    } else if (failure instanceof ProfileNotFoundException) {
      return AbortReason.NOT_FOUND;
    } else if (failure instanceof BusyException) {
      return AbortReason.BUSY;
    } else if (failure instanceof ProfileLockedException) {
      return AbortReason.PROFILE_LOCKED;
    } else if (failure instanceof LockLostException) {
      return AbortReason.LOCK_LOST;
    } else if (failure instanceof IncompatibleDataException
        || failure instanceof CorruptDataException) {
      return AbortReason.INCOMPATIBLE_DATA;
    }
    return failure instanceof StorageFailedException
        ? AbortReason.STORAGE_FAILED
        : AbortReason.INTERNAL_ERROR;
  }
}
