package dev.escrow.internal.diff;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * What tells an element of a list from its neighbours: its first property, its texts, and whatever
 * is named like an id. If any of those differs, it is another element, and not the same one edited.
 */
final class Identity {
  private static final int MOST_PROPERTIES = 4;
  private static final int LONGEST_VALUE = 80;

  private Identity() {}

  /** The identifying properties of an element, as a JSON object. */
  static String of(Cursor.Span element) {
    StringJoiner properties = new StringJoiner(",", "{", "}");
    Cursor cursor = element.open();
    if (cursor.bytes[cursor.at++] != '{') {
      return properties.toString();
    }
    int found = 0;
    for (boolean first = true; found < MOST_PROPERTIES && cursor.hasMember(); first = false) {
      String name = cursor.next().text();
      byte token = cursor.peek();
      Cursor.Span value = cursor.next();
      if (!Cursor.opens(token)
          && value.length() <= LONGEST_VALUE
          && (first || token == '"' || name.toLowerCase(Locale.ROOT).endsWith("id\""))) {
        properties.add(name + ":" + value.text());
        found++;
      }
    }
    return properties.toString();
  }

  static boolean matches(JsonNode identity, JsonNode element) {
    return element.isContainerNode()
        && identity.properties().stream()
            .allMatch(it -> Canonical.same(it.getValue(), element.path(it.getKey())));
  }
}
