package dev.escrow.internal.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks and quotes the keys, ids and names that users supply. */
public final class Texts {
  /** The most characters in a key, an owner, an id or a memo. */
  public static final int MAX_CHARACTERS = 256;

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,64}");
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private Texts() {}

  /** Whether this is 1 to 256 characters of valid Unicode. */
  public static boolean isKey(String text) {
    return !text.isEmpty()
        && text.length() <= 2 * MAX_CHARACTERS
        && text.codePointCount(0, text.length()) <= MAX_CHARACTERS
        && text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE);
  }

  /** Returns the text if {@link #isKey} holds, and throws otherwise. */
  public static String requireKey(String text, String what) {
    if (!isKey(requireNonNull(text, what))) {
      throw new IllegalArgumentException(notAKey(text, what));
    }
    return text;
  }

  /** Says why {@link #isKey} does not hold. */
  public static String notAKey(String text, String what) {
    return "the " + what + " must be 1 to 256 characters of valid Unicode: " + quote(text);
  }

  /** Returns a name that holds no separator of stored keys, and throws on any other. */
  public static String requireName(String name, String what) {
    if (!NAME.matcher(requireNonNull(name, what)).matches()) {
      throw new IllegalArgumentException(
          "the "
              + what
              + " must be 1 to 64 ASCII letters, digits, '.', '-' or '_': "
              + quote(name));
    }
    return name;
  }

  /** Quotes text for a log line or a terminal: on one line, with no control codes, and bounded. */
  public static String quote(String text) {
    boolean cut = text.length() > 2 * MAX_CHARACTERS;
    String shown = cut ? text.substring(0, MAX_CHARACTERS) : text;
    String json = new String(JsonStringEncoder.getInstance().quoteAsString(shown));
    return '"' + visible(json) + (cut ? "\"..." : "\"");
  }

  /** Spells control and format characters as JSON's escapes, so that no terminal obeys them. */
  public static String visible(String text) {
    return INVISIBLE.matcher(text).replaceAll(found -> escaped(found.group()));
  }

  private static String escaped(String text) {
    return text.chars().mapToObj("\\\\u%04X"::formatted).collect(Collectors.joining());
  }
}
