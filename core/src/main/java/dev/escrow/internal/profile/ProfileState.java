package dev.escrow.internal.profile;

/** What a {@link LockedProfile} is doing, and what it may do next. */
enum ProfileState {
  /** This server does not have the lock. A shared profile rests here between uses. */
  UNLOCKED,
  /** This server may write the head, and no transaction is using it. */
  ACTIVE,
  /** A coordinator is using the lock. */
  IN_TRANSACTION,
  /** That coordinator's decision is unanswered, so nothing may be built on either value. */
  IN_DOUBT,
  /** A session has lent the lock to a transaction elsewhere, and will take it back. */
  LENT,
  /** The write that frees the lock is on its way. */
  UNLOCKING,
  /** The session has ended. */
  CLOSED;

  boolean mayBecome(ProfileState next) {
    return switch (this) {
      case UNLOCKED -> next == ACTIVE;
      case LENT -> next == ACTIVE || next == CLOSED;
      case ACTIVE -> next == IN_TRANSACTION || next == LENT || next == UNLOCKING || next == CLOSED;
      case IN_TRANSACTION -> next == ACTIVE || next == IN_DOUBT || next == CLOSED;
      case IN_DOUBT -> next == ACTIVE || next == UNLOCKING || next == CLOSED;
      case UNLOCKING -> next == UNLOCKED || next == CLOSED;
      case CLOSED -> false;
    };
  }
}
