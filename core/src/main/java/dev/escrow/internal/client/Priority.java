package dev.escrow.internal.client;

/** Whose request goes first when a server has more than it may send at once. */
public enum Priority {
  /** Beats and what goes with them. They are few, and wait for nothing. */
  PRESENCE,
  /** Saves, decisions and releases, which keep what has been accepted. */
  PROGRESS,
  /** Transactions that have yet to be decided. */
  TRANSACTION,
  /** Loads, views and polls. */
  BACKGROUND
}
