package dev.escrow;

/** Why a transaction changed nothing. */
public enum AbortReason {
  /** The body called {@link Transaction#abort}, or a restore or an undo met a conflict. */
  DECLINED,
  /** The body threw. */
  BODY_FAILED,
  /**
   * A draft or a message failed a validator, a migration or an attribute's rules, or would not read
   * back equal.
   */
  INVALID_DATA,
  /** A draft, a message or the ledger entry is over its size limit. */
  TOO_LARGE,
  /** A participant's session has ended or is blocked, or the server is closing. */
  PROFILE_INACTIVE,
  /** One profile was named twice. */
  SAME_PROFILE,
  /** A participant belongs to another {@link Escrow}. */
  DIFFERENT_ESCROW,
  /** The id or the memo is too long or not valid Unicode, or the id is empty. */
  INVALID_ID,
  /** The id has committed with other participants. */
  ID_IN_USE,
  /** The {@link Policy} does not allow one of the owners. */
  POLICY_RESTRICTED,
  /**
   * Other work on this server held a participant past the wait limit, a queue is full, the server
   * is overloaded, or an inbox that the body read has changed.
   */
  BUSY,
  /**
   * A shared participant stayed locked past the wait limit, or is in a session that does not allow
   * this remote transaction. Deleting a profile that is in a session gives this too.
   */
  PROFILE_LOCKED,
  /** A shared participant's stored data is newer than this server, or damaged. */
  INCOMPATIBLE_DATA,
  /** A recipient's inbox is full. */
  INBOX_FULL,
  /** Another server took a participant's lock. */
  LOCK_LOST,
  /** Storage, or the source of a first load, failed before the commit. Try again. */
  STORAGE_FAILED,
  /** Something failed that should not have, such as the JVM running out of memory. It is logged. */
  INTERNAL_ERROR,
  /** A participant or a recipient that had to exist does not. */
  NOT_FOUND,
  /** A profile cannot be deleted while mail waits for it. */
  INBOX_NOT_EMPTY
}
