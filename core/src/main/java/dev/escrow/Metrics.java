package dev.escrow;

import java.time.Duration;

/**
 * Receives measurements. Methods are called on Escrow's own threads, so they must be thread-safe
 * and must not block. One that throws harms nothing, and is logged. No argument holds profile data,
 * unless the game put it in the message or the cause of an {@link Outcome.Aborted}.
 */
public interface Metrics {
  /** A transaction or a receipt was answered. */
  default void transactionEnded(Outcome outcome, Duration latency) {}

  /** One attempt at a storage call ended; {@code action} is the name of the storage method. */
  default void storageCalled(String action, Duration latency, boolean succeeded) {}

  /** A storage call is being sent again. */
  default void storageRetried(String action) {}

  /** The database billed these units. Adapters report it, if they are given this listener. */
  default void capacityUsed(double readUnits, double writeUnits) {}

  /** A new value of a profile was written, with this encoded size before compression. */
  default void profileWritten(String store, int bytes) {}

  /** A save or a release was tried, whose oldest unsaved update had this age. */
  default void unsavedFor(String store, Duration age) {}

  /** The lock of a profile or its inbox was taken after this wait. */
  default void lockAcquired(String store, Duration wait) {}

  /** A lock was taken from a dead server, or past its time to live. */
  default void lockTakenOver(String store) {}
}
