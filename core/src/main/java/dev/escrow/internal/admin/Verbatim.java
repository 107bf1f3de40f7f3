package dev.escrow.internal.admin;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.escrow.internal.data.value.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Copies JSON token by token, so that order and every digit survive. Any thread. */
public final class Verbatim {
  /** The levels that an export puts around a profile's data or a message. */
  private static final int WRAPPING = 4;

  static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(Refusal.MAX_DEPTH + WRAPPING).build())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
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
  public static JsonGenerator legible(OutputStream out) throws IOException {
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("")
            .withObjectEmptySeparator("");
    return JSON.createGenerator(out)
        .setCharacterEscapes(new InvisibleEscapes())
        .setPrettyPrinter(
            new DefaultPrettyPrinter(separators)
                .withObjectIndenter(lines)
                .withArrayIndenter(lines));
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
  public static void write(byte[] json, JsonGenerator to) throws IOException {
    try (JsonParser from = STORED.createParser(json)) {
      from.nextToken();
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
