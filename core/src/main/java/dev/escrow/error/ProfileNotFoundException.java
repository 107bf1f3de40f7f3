package dev.escrow.error;

import dev.escrow.ProfileId;

/** Nothing is stored under a key that had to exist. Nothing changed. */
public final class ProfileNotFoundException extends EscrowException {
  private static final long serialVersionUID = 1;

  public ProfileNotFoundException(ProfileId profile) {
    super(profile, "there is no such profile", null);
  }
}
