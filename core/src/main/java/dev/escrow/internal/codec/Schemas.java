package dev.escrow.internal.codec;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.codec.json.JacksonVersion;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.json.JsonFormat;
import dev.escrow.internal.codec.value.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes schemas and message codecs. With no mapper given, that is cheap for a class seen before.
 */
public final class Schemas {
  private Schemas() {}

  /**
   * The schema of one store.
   *
   * @throws InvalidDataException if the template could not be stored
   * @throws IllegalArgumentException if the settings contradict each other
   */
  public static <T> Schema<T> of(SchemaSettings<T> settings) {
    JacksonVersion.requireSupported();
    if (settings.codec() != null && settings.mapper() != null) {
      throw new IllegalArgumentException("a store takes a codec or a mapper, not both");
    } else if (settings.maxBytes() < 1 || settings.maxBytes() > SchemaSettings.MAX_BYTES) {
      throw new IllegalArgumentException(
          "maxBytes must be from 1 to " + SchemaSettings.MAX_BYTES + ": " + settings.maxBytes());
    }
    String subject = "the template of store " + settings.store();
    try {
      return Refusal.reportedFor(null, subject, () -> new StoreSchema<>(settings));
    } catch (TooLargeException e) {
      throw new InvalidDataException(null, "in " + subject + ", " + e.getMessage(), e);
    }
  }

  /**
   * The codec of one store's mail.
   *
   * @throws IllegalArgumentException if a plain migration has no message function
   */
  public static <M> MessageCodec<M> messages(
      Class<M> type, @Nullable ObjectMapper mapper, List<Migration> chain) {
    Migrations migrations = new Migrations(chain);
    migrations.requireMessageFunctions();
    return Refusal.reportedFor(
        null,
        "the mail",
        () -> new MessageCodec<>(new JsonFormat<>(Json.of(mapper), type), migrations));
  }
}
