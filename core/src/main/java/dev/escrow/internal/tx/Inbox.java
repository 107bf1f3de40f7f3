package dev.escrow.internal.tx;

import java.util.List;

/** The mail that a profile has yet to claim, oldest first. Immutable. */
public record Inbox(List<Letter> letters) {
  /** The most messages that may wait. */
  public static final int MAX_LETTERS = 1_000;

  /** The most that an inbox may encode to. */
  public static final int MAX_BYTES = 1 << 20;

  /** The most that one message may encode to. */
  public static final int MAX_LETTER_BYTES = 64 * 1024;
}
