package dev.escrow.internal.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.internal.diff.Canonical;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * Undoes an editor's habits. Tools sort keys and respell numbers, and a game refuses {@code 5.0}
 * where it stored {@code 5}. Pure.
 */
final class Respelling {
  /** A number with a huge exponent is never written out in full. */
  private static final int LONGEST_WHOLE = 100;

  private Respelling() {}

  /** Returns a value equal to the wanted one, and spelled like the stored one. */
  static JsonNode of(JsonNode stored, JsonNode wanted) {
    if (stored.isObject() && wanted.isObject()) {
      return ofObject(stored, wanted);
    }
    if (stored.isArray() && wanted.isArray() && !stored.isEmpty()) {
      return ofList(stored, wanted);
    }
    if (!stored.isNumber() || !wanted.isNumber()) {
      return wanted;
    }
    if (stored.decimalValue().compareTo(wanted.decimalValue()) == 0) {
      return stored;
    }
    return stored.isIntegralNumber() ? wholeIfPossible(wanted) : wanted;
  }

  private static JsonNode ofObject(JsonNode stored, JsonNode wanted) {

    ObjectNode result = JsonNodeFactory.instance.objectNode();
    Set<String> names = new LinkedHashSet<>();
    stored.fieldNames().forEachRemaining(names::add);
    wanted.fieldNames().forEachRemaining(names::add);
    for (String name : names) {
      if (wanted.has(name)) {
        result.set(name, of(stored.path(name), wanted.get(name)));
      }
    }
    return result;
  }

  /** An element that was edited or added is spelled like the one that stood in its place. */
  private static JsonNode ofList(JsonNode stored, JsonNode wanted) {
    Map<String, Queue<JsonNode>> unedited = new HashMap<>();
    stored.forEach(
        it -> unedited.computeIfAbsent(Canonical.of(it), any -> new ArrayDeque<>(1)).add(it));
    ArrayNode result = JsonNodeFactory.instance.arrayNode();
    for (JsonNode element : wanted) {
      Queue<JsonNode> equal = unedited.get(Canonical.of(element));
      if (equal != null) {
        result.add(equal.size() > 1 ? equal.remove() : equal.element());
      } else if (result.size() < stored.size()) {
        result.add(of(stored.get(result.size()), element));
      } else {
        result.add(of(result.get(result.size() - 1), element));
      }
    }
    return result;
  }

  private static JsonNode wholeIfPossible(JsonNode value) {
    if (!value.isFloatingPointNumber()) {
      return value;
    }
    BigDecimal number = value.decimalValue().stripTrailingZeros();
    return number.scale() <= 0 && number.scale() > -LONGEST_WHOLE
        ? new BigIntegerNode(number.toBigIntegerExact())
        : value;
  }
}
