package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.escrow.internal.codec.json.JacksonVersion;
import dev.escrow.internal.codec.value.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Copies JSON token by token, so that order and every digit survive. Any thread. */
public final class Verbatim {
  /** The levels that an export puts around a profile's data or a message. */
  private static final int WRAPPING = 5;

  static final JsonFactory JSON =
      JacksonVersion.keepLoneSurrogates(new JsonFactory())
          .rebuild()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(Refusal.MAX_DEPTH + WRAPPING).build())
          .build();

  /** Bytes that merely parse, such as UTF-16 or a byte order mark, are a codec's own affair. */
  private static final JsonFactory STORED =
      JSON.rebuild().disable(JsonFactory.Feature.CHARSET_DETECTION).build();

  private Verbatim() {}

  /** The same value without white space, if the bytes are a JSON object or are that already. */
  static Optional<byte[]> compact(byte[] stored) {
    try (JsonParser parser = STORED.createParser(stored)) {
      JsonToken first = parser.nextToken();
      if (first == null || first == JsonToken.VALUE_NULL) {
        return Optional.empty();
      }
      byte[] compact = read(parser, Integer.MAX_VALUE);
      boolean faithful = first == JsonToken.START_OBJECT || Arrays.equals(compact, stored);
      return faithful && parser.nextToken() == null ? Optional.of(compact) : Optional.empty();
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }

  /** Writes for people: indented, and with no character that a terminal or an editor would obey. */
  static JsonGenerator legible(OutputStream out) throws IOException {
    return JSON.createGenerator(out)
        .setCharacterEscapes(new InvisibleEscapes())
        .setPrettyPrinter(new Indentation());
  }

  /** The same value as {@link #legible} writes it. */
  public static String indented(String json) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try (JsonGenerator to = legible(text)) {
      write(json.getBytes(UTF_8), to);
    } catch (IOException malformed) {
      throw new IllegalArgumentException("this is not JSON", malformed);
    }
    return text.toString(UTF_8);
  }

  /** Reads the value at the parser's current token, without white space. */
  static byte[] read(JsonParser from, int limit) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator to = JSON.createGenerator(bytes)) {
      copy(from, to, () -> bytes.size() + to.getOutputBuffered() > limit);
    }
    return bytes.toByteArray();
  }

  /** Writes well-formed JSON as the generator's next value. */
  static void write(byte[] json, JsonGenerator to) throws IOException {
    try (JsonParser from = STORED.createParser(json)) {
      if (from.nextToken() == null) {
        throw new JsonParseException(from, "there is no value");
      }
      copy(from, to, () -> false);
    }
  }

  private static void copy(JsonParser from, JsonGenerator to, BooleanSupplier tooLarge)
      throws IOException {
    int depth = 0;
    do {
      JsonToken token = from.currentToken();
      if (token.isNumeric()) {
        to.writeNumber(from.getText());
      } else {
        to.copyCurrentEvent(from);
      }
      if (tooLarge.getAsBoolean()) {
        throw new JsonParseException(from, "this value is larger than Escrow can store");
      }
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    } while (depth > 0 && from.nextToken() != null);
  }
}
