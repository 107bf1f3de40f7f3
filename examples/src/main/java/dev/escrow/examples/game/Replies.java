package dev.escrow.examples.game;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What to tell a player about each way that a trade can end. Call it on any thread. */
public final class Replies {
  private Replies() {}

  /**
   * Tells the player how the trade ended, and returns the final outcome, which is never pending. It
   * fails only if this server can never know; running the trade again under its id finds out.
   */
  public static CompletableFuture<Outcome> tell(
      CompletableFuture<Outcome> trade, Consumer<String> player) {
    return trade.thenCompose(
        outcome -> {
          player.accept(inWords(outcome));
          // It may have committed. Never refund it, and never retry it under another id: wait.
          return outcome instanceof Outcome.Pending pending
              ? tell(pending.resolution(), player)
              : completedFuture(outcome);
        });
  }

  private static String inWords(Outcome outcome) {
    if (outcome instanceof Outcome.Committed) {
      return "Done.";
    }
    if (outcome instanceof Outcome.Duplicate) {
      return "Already done.";
    }
    if (outcome instanceof Outcome.Aborted aborted) {
      return whyNot(aborted);
    }
    return "Still being confirmed.";
  }

  /** Only a declining body writes for the player. Other messages are for the log. */
  private static String whyNot(Outcome.Aborted aborted) {
    return switch (aborted.reason()) {
      case DECLINED -> aborted.message();
      case ID_IN_USE -> "Someone else got there first.";
      case SAME_PROFILE -> "You cannot trade with yourself.";
      case POLICY_RESTRICTED -> "One of you may not trade this.";
      case NOT_FOUND -> "There is no such player, guild or listing.";
      case INBOX_NOT_EMPTY -> "Open your mail first.";
      case INBOX_FULL -> "Their mailbox is full.";
      case TOO_LARGE -> "There is no room for that.";
      case PROFILE_INACTIVE -> "Someone has left. Nothing changed.";
      case BUSY, LOCK_LOST, PROFILE_LOCKED, STORAGE_FAILED -> "Nothing changed. Please try again.";
      case BODY_FAILED,
          INTERNAL_ERROR,
          INVALID_DATA,
          INVALID_ID,
          INCOMPATIBLE_DATA,
          DIFFERENT_ESCROW ->
          "Something went wrong. Nothing changed.";
    };
  }
}
