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
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends a transaction, before its commit, for a reason that no public exception stands for. */
public final class AbortException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** These classes are final, so a look-up misses no subclass. */
  private static final Map<Class<?>, AbortReason> REASONS =
      Map.of(
          InvalidDataException.class,
          AbortReason.INVALID_DATA,
          TooLargeException.class,
          AbortReason.TOO_LARGE,
          ProfileInactiveException.class,
          AbortReason.PROFILE_INACTIVE,
          ProfileNotFoundException.class,
          AbortReason.NOT_FOUND,
          BusyException.class,
          AbortReason.BUSY,
          ProfileLockedException.class,
          AbortReason.PROFILE_LOCKED,
          LockLostException.class,
          AbortReason.LOCK_LOST,
          IncompatibleDataException.class,
          AbortReason.INCOMPATIBLE_DATA,
          CorruptDataException.class,
          AbortReason.INCOMPATIBLE_DATA,
          StorageFailedException.class,
          AbortReason.STORAGE_FAILED);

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
    AbortReason reason = REASONS.getOrDefault(failure.getClass(), AbortReason.INTERNAL_ERROR);
    return new Outcome.Aborted(reason, message, profile, Optional.of(failure));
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
}
