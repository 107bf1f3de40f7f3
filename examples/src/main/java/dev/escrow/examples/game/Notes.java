package dev.escrow.examples.game;

/** The limit on what players write, so that nobody can inflate another's profile. */
final class Notes {
  private static final int LONGEST = 80;

  private Notes() {}

  static void check(String note) {
    if (note.length() > LONGEST) {
      throw new IllegalArgumentException("a note may have at most " + LONGEST + " characters");
    }
  }
}
