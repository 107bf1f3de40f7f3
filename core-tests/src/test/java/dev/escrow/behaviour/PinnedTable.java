package dev.escrow.behaviour;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Storage;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A table as a release left it, kept as a resource. */
final class PinnedTable {
  private PinnedTable() {}

  static void restore(String resource, Storage table) throws IOException {
    try (InputStream file = PinnedTable.class.getResourceAsStream(resource)) {
      for (JsonNode item : new ObjectMapper().readTree(file)) {
        Key key = new Key(item.get("pk").asText(), item.get("sk").asText());
        Version version = new Version(item.get("epoch").asLong(), item.get("seq").asLong());
        table.write(new Item(key, version, fieldsOf(item.get("fields"))), Condition.ABSENT).join();
      }
    }
  }

  private static Map<String, Value> fieldsOf(JsonNode json) {
    Map<String, Value> fields = new HashMap<>();
    json.properties().forEach(field -> fields.put(field.getKey(), valueOf(field.getValue())));
    return fields;
  }

  private static Value valueOf(JsonNode json) {
    if (json.isTextual()) {
      return new Value.Text(json.asText());
    } else if (json.isNumber()) {
      return new Value.Whole(json.asLong());
    } else if (json.isArray()) {
      List<Value> values = new ArrayList<>();
      json.forEach(element -> values.add(valueOf(element)));
      return new Value.Values(values);
    } else if (json.has("base64")) {
      return new Value.Bytes(Base64.getDecoder().decode(json.get("base64").asText()));
    }
    return new Value.Fields(fieldsOf(json));
  }
}
