package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.Change;
import dev.escrow.Changes;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.diff.ChangeLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A party's changes as an export spells them, for a person to read. */
final class ExportedChanges {
  private ExportedChanges() {}

  static void write(Changes changes, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("status", changes.status().name());
    json.writeNumberField("migrations", changes.migrations());
    json.writeArrayFieldStart("list");
    for (Change change : changes.list()) {
      json.writeStartObject();
      json.writeStringField("kind", change.kind().name());
      json.writeStringField("path", change.path());
      write("before", change.before(), json);
      write("after", change.after(), json);
      write(
          "within",
          Optional.of(change.within()).filter(it -> !it.isEmpty()).map(List::toString),
          json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void write(String name, Optional<String> value, JsonGenerator json)
      throws IOException {
    if (value.isPresent()) {
      json.writeFieldName(name);
      Verbatim.write(value.get().getBytes(UTF_8), json);
    }
  }

  static Changes read(ExportTokens tokens) throws IOException {
    JsonLocation start = tokens.location();
    JsonNode tree = Json.STANDARD.parse(tokens.value(16 * ChangeLog.MAX_BYTES));
    try {
      List<Change> list = new ArrayList<>();
      tree.required("list").forEach(change -> list.add(read(change)));
      Changes changes =
          new Changes(
              Changes.Status.valueOf(tree.required("status").asText()),
              tree.required("migrations").intValue(),
              list);
      // What would not read back from a ledger entry must not get into one.
      if (changes.migrations() >= 0
          && (list.isEmpty() || changes.status() == Changes.Status.KEPT)
          && ChangeLog.of(changes).read().equals(changes)) {
        return changes;
      }
    } catch (IllegalArgumentException | CorruptDataException malformed) {
      // It gets the same message.
    }
    throw ExportTokens.bad(start, "these are not changes as an export writes them");
  }

  private static Change read(JsonNode change) {
    List<String> within = new ArrayList<>();
    change.path("within").forEach(identity -> within.add(ChangeLog.print(identity)));
    return new Change(
        Change.Kind.valueOf(change.required("kind").asText()),
        change.required("path").asText(),
        Optional.ofNullable(change.get("before")).map(ChangeLog::print),
        Optional.ofNullable(change.get("after")).map(ChangeLog::print),
        within);
  }
}
