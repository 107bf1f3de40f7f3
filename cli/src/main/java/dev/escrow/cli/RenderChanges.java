package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.escrow.Change;
import dev.escrow.Changes;
import dev.escrow.admin.LedgerEntry;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a party's changes look, as JSON and as text. Pure. */
final class RenderChanges {
  private RenderChanges() {}

  static ObjectNode json(Changes changes) {
    ObjectNode json =
        Render.object()
            .put("status", changes.status().name())
            .put("migrations", changes.migrations());
    ArrayNode list = json.putArray("list");
    changes.list().forEach(change -> list.add(json(change)));
    return json;
  }

  static ObjectNode json(Change change) {
    ObjectNode json = Render.object().put("kind", change.kind().name()).put("path", change.path());
    change.before().ifPresent(it -> json.putRawValue("before", new RawValue(it)));
    change.after().ifPresent(it -> json.putRawValue("after", new RawValue(it)));
    change.within().forEach(it -> json.withArray("within").addRawValue(new RawValue(it)));
    return json;
  }

  /** The lines of changes that have yet to reach the ledger. */
  static List<String> lines(Changes changes) {
    return changes.status() == Changes.Status.KEPT
        ? changes.list().stream().map(RenderChanges::line).toList()
        : List.of("(the changes are too large to show, or not JSON)");
  }

  /** Each line starts with the party's name. An erased party has none. */
  static List<String> lines(LedgerEntry.Party party) {
    List<String> lines =
        switch (party.changes().status()) {
          case KEPT -> party.changes().list().stream().map(RenderChanges::line).toList();
          case TOO_LARGE -> List.of("(its changes were too large to keep)");
          case TURNED_OFF -> List.of("(its store keeps no changes)");
          case ABSENT ->
              party.profile().isEmpty() ? List.of() : List.of("(its changes were not recorded)");
        };
    return lines.stream().map(line -> "  " + Render.party(party) + "  " + line).toList();
  }

  static String line(Change change) {
    String values =
        Stream.concat(change.before().stream(), change.after().stream())
            .collect(Collectors.joining(" -> "));
    String what =
        change.kind() == Change.Kind.REPLACED ? values : Render.words(change.kind()) + " " + values;
    return (change.path().isEmpty() ? "(all of it)" : change.path())
        + ": "
        + what
        + (change.within().isEmpty() ? "" : " in " + String.join(", ", change.within()));
  }
}
