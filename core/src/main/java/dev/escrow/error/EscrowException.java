package dev.escrow.error;

import dev.escrow.ProfileId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The base of every failure that Escrow reports. Misuse throws the JDK's own exceptions instead.
 */
public abstract class EscrowException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final @Nullable ProfileId profile;

  EscrowException(@Nullable ProfileId profile, String problem, @Nullable Throwable cause) {
    super(profile == null ? problem : profile + ": " + problem, cause);
    this.profile = profile;
  }

  /** The profile concerned, if there is one. */
  public Optional<ProfileId> profile() {
    return Optional.ofNullable(profile);
  }
}
