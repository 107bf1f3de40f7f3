package dev.escrow.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.ProfileId;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.internal.codec.json.JsonFormat;
import dev.escrow.internal.codec.json.Migrated;
import dev.escrow.internal.codec.value.Refusal;
import java.util.List;

/**
 * Turns one store's mail into JSON text and back, by the same rules as profiles. A message has no
 * template, and nothing unknown in it can be kept.
 */
public record MessageCodec<M>(JsonFormat<M> format, Migrations chain) {
  private static final String SUBJECT = "the message";

  /** The list to store beside each message that this server encodes. */
  public List<String> migrations() {
    return chain.entries();
  }

  /**
   * Encodes a message, as valid Unicode.
   *
   * @throws InvalidDataException if it would not read back equal
   */
  public String encode(ProfileId recipient, M message) {
    return Refusal.reportedFor(
        recipient,
        SUBJECT,
        () -> {
          byte[] bytes = format.encode(message, SchemaSettings.MAX_BYTES);
          format.readBack(message, bytes);
          return new String(bytes, UTF_8); // Surrogates are written as escapes.
        });
  }

  /**
   * Decodes a message, after the message functions of the migrations that its sender lacked.
   *
   * @throws IncompatibleDataException if its sender had a plain migration that this server lacks,
   *     or if it holds anything that this server would drop
   * @throws InvalidDataException if a message function throws
   */
  public M decode(ProfileId recipient, String json, List<String> sendersMigrations) {
    chain.check(recipient, SUBJECT, sendersMigrations);
    return Refusal.reportedFor(
        recipient,
        SUBJECT,
        () -> {
          byte[] sent = json.getBytes(UTF_8);
          byte[] migrated = chain.applyToMessage(sent, sendersMigrations.size());
          var source = new Migrated(sent, migrated, List.of());
          return format.read(source, null, false, SchemaSettings.MAX_BYTES).value();
        });
  }
}
