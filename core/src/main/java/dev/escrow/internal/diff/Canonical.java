package dev.escrow.internal.diff;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** A form of a JSON value that ignores the order of its keys and the spelling of its numbers. */
public final class Canonical {
  private Canonical() {}

  /** Whether two values are equal, whatever their spelling. A missing one equals only its like. */
  public static boolean same(JsonNode one, JsonNode other) {
    return one.equals(
        (a, b) ->
            a.isNumber() && b.isNumber()
                ? a.decimalValue().compareTo(b.decimalValue())
                : a.equals(b) ? 0 : 1,
        other);
  }

  /** Text that is equal exactly for equal values. */
  public static String of(JsonNode value) {
    StringBuilder text = new StringBuilder();
    write(value, text::append);
    return text.toString();
  }

  /** Hands over the same text piece by piece. Exports hold digests of it, so it never changes. */
  public static void write(JsonNode value, Consumer<String> pieces) {
    tokens(value, token -> pieces.accept(token.length() + ":" + token));
  }

  private static void tokens(JsonNode value, Consumer<String> tokens) {
    if (value.isObject()) {
      List<String> names = new ArrayList<>();
      value.fieldNames().forEachRemaining(names::add);
      Collections.sort(names);
      tokens.accept("{");
      for (String name : names) {
        tokens.accept("\"" + name);
        tokens(value.get(name), tokens);
      }
      tokens.accept("}");
    } else if (value.isArray()) {
      tokens.accept("[");
      for (JsonNode element : value) {
        tokens(element, tokens);
      }
      tokens.accept("]");
    } else if (value.isNumber()) {
      tokens.accept(value.decimalValue().stripTrailingZeros().toString());
    } else {
      tokens.accept(value.isTextual() ? "\"" + value.textValue() : value.asText());
    }
  }
}
