package dev.escrow.admin;

import dev.escrow.internal.admin.Verbatim;
import dev.escrow.internal.text.Texts;

/** Makes what players wrote safe to show in a terminal or a log. Any thread. */
public final class Printable {
  private Printable() {}

  /** The text with its control and format characters spelled as JSON's escapes. */
  public static String escape(String text) {
    return Texts.visible(text);
  }

  /** As {@link #escape}, in quotes, and cut short if it is longer than any key. */
  public static String quote(String text) {
    return Texts.quote(text);
  }

  /** JSON as an export shows it: indented and escaped, with every digit of its numbers. */
  public static String indent(String json) {
    return Verbatim.indented(json);
  }
}
