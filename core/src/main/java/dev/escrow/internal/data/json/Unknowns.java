package dev.escrow.internal.data.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.internal.data.value.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;

/** The properties that a newer server stored in one object, and in those that it holds. */
public final class Unknowns {
  /** No properties. */
  public static final Unknowns NONE = new Unknowns(Map.of(), Map.of());

  private final Map<String, JsonNode> own;
  private final Map<String, Unknowns> nested;

  Unknowns(Map<String, JsonNode> own, Map<String, Unknowns> nested) {
    this.own = new LinkedHashMap<>(own);
    this.nested = new LinkedHashMap<>(nested);
  }

  /** Whether there is nothing to carry. */
  public boolean isEmpty() {
    return own.isEmpty() && nested.isEmpty();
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
    object.setAll(own);
    nested.forEach(
        (name, inner) -> {
          try {
            inner.restore(object.path(name));
          } catch (Refusal refusal) {
            throw refusal.inProperty(name);
          }
        });
  }
}
