package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.internal.codec.value.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The properties that a newer server stored in one object, and in those that it holds.
 *
 * @param labels if one of these changes, another thing may have taken the object's place
 */
public record UnknownProperties(
    Map<String, JsonNode> own,
    Map<String, UnknownProperties> nested,
    Map<String, JsonNode> labels) {
  /** No properties. */
  public static final UnknownProperties NONE = new UnknownProperties(Map.of(), Map.of(), Map.of());

  /** Whether there is nothing to carry. */
  public boolean isEmpty() {
    return own.isEmpty() && nested.isEmpty();
  }

  /** Takes the labels as this server spells them, which need not be as they were stored. */
  UnknownProperties labelledAs(JsonNode known) {
    Map<String, JsonNode> respelled = new LinkedHashMap<>(labels);
    respelled.replaceAll((name, stored) -> known.path(name));
    Map<String, UnknownProperties> inner = new LinkedHashMap<>(nested);
    inner.replaceAll((name, unknowns) -> unknowns.labelledAs(known.path(name)));
    return isEmpty() ? this : new UnknownProperties(own, inner, respelled);
  }

  /** Puts the properties back into this server's encoding of the value. */
  public byte[] restoredTo(byte[] known, int limit) {
    if (isEmpty()) {
      return known;
    }
    JsonNode tree = Json.STANDARD.parse(known);
    restore(tree);
    return Json.STANDARD.print(tree, limit);
  }

  private void restore(JsonNode node) {
    if (!(node instanceof ObjectNode object)) {
      throw Refusal.invalid("holds a newer server's properties, so this server cannot remove it");
    }
    labels.forEach(
        (name, label) -> {
          if (!label.equals(object.path(name))) {
            throw Refusal.invalid(
                    "cannot be changed on this server: its object holds a newer server's"
                        + " properties, which could end up on another thing")
                .inProperty(name);
          }
        });
    object.setAll(own);
    nested.forEach(
        (name, inner) ->
            Refusal.within(it -> it.inProperty(name), () -> inner.restore(object.path(name))));
  }
}
