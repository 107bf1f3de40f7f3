package dev.escrow.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.ProfileId;
import dev.escrow.internal.codec.json.JsonFormat;
import dev.escrow.internal.codec.json.Migrated;
import dev.escrow.internal.codec.value.Refusal;
import java.util.List;

/** Mail as JSON text. A message has no template, and nothing unknown in it can be kept. */
final class JsonMessages<M> implements MessageCodec<M> {
  private static final String SUBJECT = "the message";

  private final JsonFormat<M> format;

  private final Migrations migrations;

  JsonMessages(JsonFormat<M> format, Migrations migrations) {
    this.format = format;
    this.migrations = migrations;
  }

  @Override
  public List<String> migrations() {
    return migrations.entries();
  }

  @Override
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

  @Override
  public M decode(ProfileId recipient, String json, List<String> sendersMigrations) {
    migrations.check(recipient, SUBJECT, sendersMigrations);
    return Refusal.reportedFor(
        recipient,
        SUBJECT,
        () -> {
          byte[] sent = json.getBytes(UTF_8);
          byte[] migrated = migrations.applyToMessage(sent, sendersMigrations.size());
          var source = new Migrated(sent, migrated, List.of());
          return format.read(source, null, false, SchemaSettings.MAX_BYTES).value();
        });
  }
}
