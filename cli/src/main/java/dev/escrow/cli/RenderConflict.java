package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.Conflict;
import dev.escrow.ProfileId;
import dev.escrow.admin.Printable;
import java.util.stream.Collectors;

/** How a conflict looks, as JSON and as text. Pure. */
final class RenderConflict {
  private RenderConflict() {}

  static ObjectNode json(Conflict conflict) {
    ObjectNode json =
        Render.json(conflict.profile())
            .put("kind", conflict.kind().name())
            .put("transaction", conflict.transaction().orElse(null))
            .put("message", conflict.message());
    conflict.change().ifPresent(change -> json.set("change", RenderChanges.json(change)));
    conflict.counterparties().stream()
        .map(Render::json)
        .forEach(json.putArray("counterparties")::add);
    return json;
  }

  static String line(Conflict conflict) {
    String others =
        conflict.counterparties().stream()
            .map(ProfileId::toString)
            .collect(Collectors.joining(", "));
    return "conflict"
        + conflict.transaction().map(id -> " in " + Printable.quote(id)).orElse("")
        + (others.isEmpty() ? "" : " with " + others)
        + ": "
        + conflict.change().map(change -> RenderChanges.line(change).strip() + ": ").orElse("")
        + conflict.message();
  }
}
