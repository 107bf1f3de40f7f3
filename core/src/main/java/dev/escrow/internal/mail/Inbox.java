package dev.escrow.internal.mail;

import dev.escrow.AbortReason;
import dev.escrow.ProfileId;
import dev.escrow.internal.tx.AbortException;
import java.util.List;
import java.util.stream.Stream;

/** The mail that a profile has yet to claim, oldest first. Immutable. */
public record Inbox(List<Letter> letters) {
  /** The most messages that may wait. */
  public static final int MAX_LETTERS = 1_000;

  /** The most that an inbox may encode to. */
  public static final int MAX_BYTES = 1 << 20;

  /** The most that one message may encode to. */
  public static final int MAX_LETTER_BYTES = 64 * 1024;

  /** This inbox with one more message, or else the end of the sender's transaction. */
  Inbox plus(ProfileId recipient, Letter letter) {
    if (letters.size() >= MAX_LETTERS) {
      throw full(recipient, MAX_LETTERS + " messages");
    }
    return new Inbox(Stream.concat(letters.stream(), Stream.of(letter)).toList());
  }

  static AbortException full(ProfileId recipient, String limit) {
    return new AbortException(
        AbortReason.INBOX_FULL, recipient, "its inbox is full, at " + limit, null);
  }
}
