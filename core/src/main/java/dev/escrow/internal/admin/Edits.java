package dev.escrow.internal.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.internal.text.Texts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells a person's edits from an editor's habits. Tools sort keys and respell numbers, and a game
 * refuses {@code 5.0} where it stored {@code 5}, so neither counts as an edit. One thread.
 */
final class Edits {
  private static final int MOST_LISTED = 20;
  private static final int LONGEST_SHOWN = 60;

  /** A number with a huge exponent is never written out in full. */
  private static final int LONGEST_WHOLE = 100;

  private static final JsonNode NOTHING = MissingNode.getInstance();

  private final List<String> listed = new ArrayList<>();
  private long unlisted;

  /**
   * Feeds a value to a digest, in a form that ignores the order of keys and a number's spelling.
   */
  static void spell(JsonNode value, Consumer<String> digest) {
    if (value.isObject()) {
      digest.accept("{");
      for (Map.Entry<String, JsonNode> field :
          value.propertyStream().sorted(Map.Entry.comparingByKey()).toList()) {
        digest.accept("\"" + field.getKey());
        spell(field.getValue(), digest);
      }
      digest.accept("}");
    } else if (value.isArray()) {
      digest.accept("[");
      value.forEach(element -> spell(element, digest));
      digest.accept("]");
    } else if (value.isNumber()) {
      digest.accept(value.decimalValue().stripTrailingZeros().toString());
    } else {
      digest.accept(value.isTextual() ? "\"" + value.textValue() : value.asText());
    }
  }

  /** Returns the wanted value, spelled as the stored one wherever it was not edited. */
  JsonNode apply(String path, JsonNode stored, JsonNode wanted) {
    if (stored.isObject() && wanted.isObject()) {
      return applyToObject(path, stored, wanted);
    }
    if (stored.isArray() && wanted.isArray()) {
      return applyToArray(path, stored, wanted);
    }
    if (same(stored, wanted)) {
      return stored;
    }
    JsonNode edited = stored.isIntegralNumber() ? wholeIfPossible(wanted) : wanted;
    if (listed.size() < MOST_LISTED) {
      listed.add(Texts.visible(cut(path) + ": " + show(stored) + " -> " + show(edited)));
    } else {
      unlisted++;
    }
    return edited;
  }

  /** The edits so far, each as a line for a person. */
  List<String> lines() {
    Stream<String> more = unlisted == 0 ? Stream.of() : Stream.of("and " + unlisted + " more");
    return Stream.concat(listed.stream(), more).toList();
  }

  private JsonNode applyToObject(String path, JsonNode stored, JsonNode wanted) {
    Set<String> names = new LinkedHashSet<>();
    stored.fieldNames().forEachRemaining(names::add);
    wanted.fieldNames().forEachRemaining(names::add);
    ObjectNode result = JsonNodeFactory.instance.objectNode();
    for (String name : names) {
      JsonNode value = apply(path + "." + name, stored.path(name), wanted.path(name));
      if (!value.isMissingNode()) {
        result.set(name, value);
      }
    }
    return result;
  }

  /** Pairs a common end from the back, so that one element added or removed is one edit. */
  private JsonNode applyToArray(String path, JsonNode stored, JsonNode wanted) {
    int storedEnd = stored.size();
    int wantedEnd = wanted.size();
    while (storedEnd != wantedEnd
        && Math.min(storedEnd, wantedEnd) > 0
        && same(stored.get(storedEnd - 1), wanted.get(wantedEnd - 1))) {
      storedEnd--;
      wantedEnd--;
    }
    ArrayNode result = JsonNodeFactory.instance.arrayNode();
    for (int at = 0; at < Math.max(storedEnd, wantedEnd); at++) {
      JsonNode value =
          apply(
              path + "[" + at + "]",
              at < storedEnd ? stored.get(at) : NOTHING,
              at < wantedEnd ? wanted.get(at) : NOTHING);
      if (!value.isMissingNode()) {
        result.add(value);
      }
    }
    IntStream.range(storedEnd, stored.size()).mapToObj(stored::get).forEach(result::add);
    return result;
  }

  private static boolean same(JsonNode one, JsonNode other) {
    return one.equals(
        (left, right) ->
            left.isNumber() && right.isNumber()
                ? left.decimalValue().compareTo(right.decimalValue())
                : Boolean.compare(left.equals(right), true),
        other);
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

  private static String show(JsonNode value) {
    return value.isMissingNode() ? "(none)" : cut(value.toString());
  }

  private static String cut(String text) {
    return text.length() <= LONGEST_SHOWN ? text : text.substring(0, LONGEST_SHOWN) + "...";
  }
}
