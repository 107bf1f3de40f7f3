package dev.escrow;

import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** A profile that can join a transaction. Only Escrow implements it. Thread-safe. */
public interface Participant<T> {
  /** The profile's store and key. */
  ProfileId id();

  /** The profile's key. */
  default String key() {
    return id().key();
  }

  /**
   * Grants a purchase exactly once per receipt id, on any server and for ever. Acknowledge the
   * purchase when the outcome is {@link Outcome#applied()}. It waits for a running trade, no policy
   * applies, and a replay on another profile is {@link AbortReason#ID_IN_USE}.
   */
  CompletableFuture<Outcome> redeem(String receiptId, UnaryOperator<T> grant);
}
