package dev.escrow.internal.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.value.Refusal;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A place in encoded JSON. It finds where values end without parsing them, which is several times
 * quicker than a parser, and checks nothing else.
 */
final class Cursor {
  /** A stretch of an encoding: a value, or a property's name with its quotes. */
  @SuppressWarnings("ArrayRecordComponent") // A view, which is never compared by equals.
  record Span(byte[] bytes, int start, int end) {
    int length() {
      return end - start;
    }

    Cursor open() {
      return new Cursor(bytes, start);
    }

    JsonNode parse() {
      return Json.STANDARD.parse(Arrays.copyOfRange(bytes, start, end));
    }

    String text() {
      return new String(bytes, start, length(), UTF_8);
    }

    /** Equal exactly for equal bytes. */
    ByteBuffer content() {
      return ByteBuffer.wrap(bytes, start, length());
    }

    /**
     * Whether this is a text with no escape, or a whole number, and so has no other plain spelling.
     */
    boolean isPlain() {
      boolean isText = bytes[start] == '"';
      for (int at = start; at < end; at++) {
        if (isText ? bytes[at] == '\\' : bytes[at] < '0' || bytes[at] > '9') {
          return false;
        }
      }
      return true;
    }

    /** The text of a JSON string. */
    String unquoted() {
      String text = text();
      return text.startsWith("\"") && text.indexOf('\\') < 0
          ? text.substring(1, text.length() - 1)
          : parse().asText();
    }
  }

  final byte[] bytes;
  int at;

  /** Set once nothing further on matters, so that every open container ends here. */
  boolean finished;

  Cursor(byte[] bytes, int at) {
    this.bytes = bytes;
    this.at = at;
  }

  /** Moves to the next token, past any comma or colon, and returns its first byte. */
  byte peek() {
    while (at < bytes.length) {
      byte next = bytes[at];
      if ((next & 0xFF) > ' ' && next != ',' && next != ':') {
        return next;
      }
      at++;
    }
    throw malformed();
  }

  /** Whether the object or list that this is in has more to read. */
  boolean hasMember() {
    return !finished && !closes(peek());
  }

  /** Moves past the next value, or name. */
  Span next() {
    peek();
    int start = at;
    if (!skipBefore(bytes.length + 1)) {
      throw malformed();
    }
    return new Span(bytes, start, at);
  }

  /** Moves past the next value if it ends before the limit, and otherwise stays at its start. */
  boolean skipBefore(int limit) {
    byte first = peek();
    int stop = Math.min(limit, bytes.length);
    int end =
        first == '"' ? endOfText(at, stop) : opens(first) ? endOfContainer(stop) : endOfWord();
    if (end == at) {
      throw malformed();
    }
    if (end < 0 || end >= limit) {
      return false;
    }
    at = end;
    return true;
  }

  static boolean startsNumber(byte token) {
    return token == '-' || (token >= '0' && token <= '9');
  }

  static boolean opens(byte token) {
    return token == '{' || token == '[';
  }

  private static boolean closes(byte token) {
    return token == '}' || token == ']';
  }

  private int endOfWord() {
    int end = at;
    while (end < bytes.length && bytes[end] > ' ' && bytes[end] != ',' && !closes(bytes[end])) {
      end++;
    }
    return end;
  }

  private int endOfText(int quote, int stop) {
    for (int i = quote + 1; i < stop; i++) {
      if (bytes[i] == '"') {
        return i + 1;
      } else if (bytes[i] == '\\') {
        i++;
      }
    }
    return -1;
  }

  private int endOfContainer(int stop) {
    int close = MemberScan.of(bytes, at + 1, stop, Integer.MAX_VALUE).close();
    return close < 0 ? -1 : close + 1;
  }

  private static Refusal malformed() {
    return Refusal.corrupt("is not well-formed JSON");
  }
}
