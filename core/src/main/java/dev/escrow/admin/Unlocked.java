package dev.escrow.admin;

/** How a lock was freed. Another server may have taken it since. */
public enum Unlocked {
  /** There is no such profile. */
  NOT_FOUND,
  /** Nobody held it. */
  NOT_LOCKED,
  /** Its holder saved and let go. */
  RELEASED,
  /** It was taken from its holder, which was dead or was forced. */
  TAKEN,
  /** Refused: it has been locked anew since the {@link UnlockPlan} was made. */
  CHANGED
}
