package dev.escrow;

/** Why a session ended. */
public enum EndReason {
  /** The game released it. */
  RELEASED,
  /** Another load, here or on another server, asked for the profile. It was saved first. */
  HANDED_OFF,
  /** The server is closing. */
  SERVER_CLOSED,
  /** Another server or an operator took the lock. Updates since the last save are gone. */
  LOCK_LOST
}
