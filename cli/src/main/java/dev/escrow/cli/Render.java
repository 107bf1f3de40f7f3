package dev.escrow.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.ProfileId;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Printable;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** How the values that several commands print look, as JSON and as text. Pure. */
final class Render {
  private Render() {}

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  static ObjectNode json(ProfileId id) {
    return object().put("store", id.store()).put("key", id.key());
  }

  static ObjectNode json(LedgerEntry entry) {
    ObjectNode json =
        object()
            .put("time", entry.time().toString())
            .put("kind", entry.kind().name())
            .put("id", entry.id().orElse(null))
            .put("memo", entry.memo().orElse(null));
    ArrayNode parties = json.putArray("parties");
    for (LedgerEntry.Party party : entry.parties()) {
      ObjectNode one = party.profile().map(Render::json).orElse(object().put("erased", true));
      party.owners().forEach(one.put("inbox", party.inbox()).putArray("owners")::add);
      parties.add(one.<ObjectNode>set("changes", RenderChanges.json(party.changes())));
    }
    return json;
  }

  static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  static String time(LedgerEntry entry) {
    return entry.time().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  static String text(Optional<String> text) {
    return text.map(Printable::quote).orElse("-");
  }

  static String texts(List<String> texts) {
    return texts.isEmpty()
        ? "-"
        : texts.stream().map(Printable::quote).collect(Collectors.joining(", "));
  }

  static String party(LedgerEntry.Party party) {
    return (party.inbox() ? "inbox of " : "")
        + party.profile().map(ProfileId::toString).orElse("(erased)");
  }
}
