package dev.escrow.internal.admin;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.escrow.error.InvalidDataException;
import dev.escrow.internal.text.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tokens of an export, with the checks and the errors that its readers share. One thread. */
record ExportTokens(JsonParser json) {
  private static final int LONGEST_LIST = 64 * 1024;

  interface Element<E> {
    E read() throws IOException;
  }

  /** Moves to the value of an object's next field, and returns its name; null at the end. */
  @Nullable String nextField() throws IOException {
    String field = json.nextFieldName();
    if (field != null) {
      json.nextToken();
    }
    return field;
  }

  /** Moves to a list's next element, if it has one. */
  boolean nextElement() throws IOException {
    return json.nextToken() != JsonToken.END_ARRAY;
  }

  JsonLocation location() {
    return json.currentTokenLocation();
  }

  /** Any JSON but null, without white space. */
  byte[] value(int limit) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      throw bad("expected a value, not null");
    }
    return Verbatim.read(json, limit);
  }

  byte[] base64(int limit) throws IOException {
    expect(JsonToken.VALUE_STRING, "base64 in quotes");
    byte[] bytes = json.getBinaryValue();
    if (bytes.length > limit) {
      throw bad("this value is larger than Escrow can store");
    }
    return bytes;
  }

  <E> List<E> list(String what, Element<E> element) throws IOException {
    expect(JsonToken.START_ARRAY, what);
    List<E> elements = new ArrayList<>();
    while (nextElement()) {
      elements.add(element.read());
    }
    return elements;
  }

  List<String> keys(String what) throws IOException {
    expect(JsonToken.START_ARRAY, "a list in [ ]");
    List<String> texts = new ArrayList<>();
    while (nextElement()) {
      texts.add(Texts.requireKey(text(), what));
      if (texts.size() > LONGEST_LIST) {
        throw bad("this list is too long");
      }
    }
    return List.copyOf(texts);
  }

  String text() throws IOException {
    expect(JsonToken.VALUE_STRING, "text in quotes");
    return json.getText();
  }

  @Nullable String textOrNull() throws IOException {
    return json.currentToken() == JsonToken.VALUE_NULL ? null : text();
  }

  boolean flag() throws IOException {
    if (!json.currentToken().isBoolean()) {
      throw bad("expected true or false");
    }
    return json.getBooleanValue();
  }

  void expect(JsonToken token, String what) {
    if (json.currentToken() != token) {
      throw bad("expected " + what);
    }
  }

  static <V> V required(@Nullable V value, String of, String field, JsonLocation start) {
    if (value == null) {
      throw bad(start, "the " + of + " that starts here has no \"" + field + "\"");
    }
    return value;
  }

  InvalidDataException bad(String problem) {
    return bad(location(), problem);
  }

  static InvalidDataException bad(JsonLocation at, String problem) {
    return new InvalidDataException(null, "line " + Math.max(1, at.getLineNr()) + ": " + problem);
  }
}
