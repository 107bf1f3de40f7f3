package dev.escrow;

import dev.escrow.error.OutcomeUnknownException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** How a transaction ended, as far as this server knows. Immutable. */
public sealed interface Outcome {
  /** Whether the transaction is durable, through this call or an earlier one with its id. */
  default boolean applied() {
    return this instanceof Committed || this instanceof Duplicate;
  }

  /**
   * This call committed.
   *
   * @param id the id that was given, or a generated one
   */
  record Committed(String id) implements Outcome {}

  /** This id committed earlier, with these participants. This call changed nothing. */
  record Duplicate(String id) implements Outcome {}

  /**
   * This call changed nothing and never will.
   *
   * @param message for {@link AbortReason#DECLINED}, what the body gave; otherwise, for a log
   * @param profile the participant at fault, if there is one
   */
  record Aborted(
      AbortReason reason, String message, Optional<ProfileId> profile, Optional<Throwable> cause)
      implements Outcome {}

  /**
   * The commit was sent but not answered. The participants are blocked until it is. Never
   * compensate, and retry only under an id that the game gave this call.
   *
   * @param resolution the final outcome; fails with {@link OutcomeUnknownException} if this server
   *     can never learn it, as when it closes first
   */
  record Pending(String id, CompletableFuture<Outcome> resolution) implements Outcome {}
}
