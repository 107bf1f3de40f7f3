package dev.escrow.internal.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.ProfileId;
import dev.escrow.internal.codec.SchemaSettings;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.value.Refusal;

/** A profile's JSON as a tree, with the public errors. Workers only. */
final class Trees {
  private Trees() {}

  static JsonNode parse(ProfileId profile, byte[] bytes) {
    return Refusal.reportedFor(profile, "the data", () -> Json.STANDARD.parse(bytes));
  }

  static byte[] print(ProfileId profile, JsonNode tree) {
    return Refusal.reportedFor(
        profile, "the result", () -> Json.STANDARD.print(tree, SchemaSettings.MAX_BYTES));
  }
}
