package dev.escrow.error;

import dev.escrow.ProfileId;

/** Another session or server holds the profile. Nothing changed. */
public final class ProfileLockedException extends EscrowException {
  private static final long serialVersionUID = 1;

  private final String holder;

  public ProfileLockedException(ProfileId profile, String holder, String problem) {
    super(profile, problem + " (held by " + holder + ")", null);
    this.holder = holder;
  }

  /** The id of the holding server. */
  public String holder() {
    return holder;
  }
}
