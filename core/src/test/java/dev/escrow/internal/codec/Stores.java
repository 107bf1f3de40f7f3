package dev.escrow.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.Codec;
import dev.escrow.ProfileId;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** Short ways to make and use schemas. */
final class Stores {
  static final ProfileId ALICE = new ProfileId("players", "alice");

  private Stores() {}

  static <T> Schema<T> schema(T template, Migration... migrations) {
    return schema(template, null, null, SchemaSettings.MAX_BYTES, List.of(), migrations);
  }

  static <T> Schema<T> schema(T template, ObjectMapper mapper) {
    return schema(template, null, mapper, SchemaSettings.MAX_BYTES, List.of());
  }

  static <T> Schema<T> limited(T template, int maxBytes) {
    return schema(template, null, null, maxBytes, List.of());
  }

  @SuppressWarnings("unchecked")
  static <T> Schema<T> schema(
      T template,
      Codec<T> codec,
      ObjectMapper mapper,
      int maxBytes,
      List<Validator<T>> validators,
      Migration... migrations) {
    var type = (Class<T>) template.getClass();
    return Schemas.of(
        new SchemaSettings<>(
            "players", type, template, codec, mapper, validators, List.of(migrations), maxBytes));
  }

  static <T> Checked<T> accept(Schema<T> schema, T value) {
    return schema.accept(ALICE, schema.template(), value);
  }

  /** Opens JSON that is written with single quotes. */
  static <T> Checked<T> open(Schema<T> schema, String json, String... migrations) {
    return schema.open(ALICE, json.replace('\'', '"').getBytes(UTF_8), List.of(migrations));
  }

  static <T> Checked<T> reopen(Schema<T> schema, Checked<?> stored) {
    return schema.open(ALICE, stored.bytes(), stored.migrations());
  }

  /** The encoding, with single quotes. */
  static String json(Checked<?> checked) {
    return new String(checked.bytes(), UTF_8).replace('"', '\'');
  }

  /** All that a log would show of a failure. */
  static String logged(Throwable failure) {
    var text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    return text.toString();
  }
}
