package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.internal.codec.value.Refusal;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Checks that a game's codec, if it writes JSON, kept each stored value. Nothing is known of its
 * types, so it may reorder arrays, add properties, quote numbers, and leave out empty values.
 */
public final class CodecLosses {
  private static final Set<Object> EMPTY = Set.of("null", "false", "", BigDecimal.ZERO);
  private static final Pattern WHOLE_NUMBER = Pattern.compile("0|-?[1-9]\\d{0,19}");

  /** How often each value occurs at one path, whatever the indexes in that path. */
  private final Map<Object, Integer> values = new HashMap<>();

  private final Map<String, CodecLosses> properties = new HashMap<>();

  private CodecLosses() {}

  /**
   * Throws a {@link Refusal} if the codec's new encoding lacks anything that was stored.
   *
   * @param fromNewerServer whether to allow no difference, since a newer server may need any part
   */
  public static void requireNone(byte[] stored, byte[] rewritten, boolean fromNewerServer) {
    JsonNode before;
    JsonNode after;
    try {
      before = Json.STANDARD.parse(stored);
      after = Json.STANDARD.parse(rewritten);
    } catch (Refusal notJson) {
      if (fromNewerServer) {
        throw notJson;
      }
      return;
    }
    if (fromNewerServer) {
      LossCheck.requireNone(
          Json.STANDARD, new Migrated(stored, stored, List.of()), before, after, Layouts.OPAQUE);
    } else if (before.isObject() && after.isObject()) {
      var balance = new CodecLosses();
      balance.count(before, 1);
      balance.count(after, -1);
      balance.requireNothingMissing();
    }
  }

  private void count(JsonNode node, int sign) {
    if (node.isObject()) {
      for (var property : node.properties()) {
        properties
            .computeIfAbsent(property.getKey(), name -> new CodecLosses())
            .count(property.getValue(), sign);
      }
    } else if (node.isArray()) {
      node.forEach(element -> count(element, sign));
    } else if (node.isNumber()) {
      values.merge(Trees.valueOf(node).stripTrailingZeros(), sign, Integer::sum);
    } else if (WHOLE_NUMBER.matcher(node.asText()).matches()) {
      values.merge(new BigDecimal(node.asText()).stripTrailingZeros(), sign, Integer::sum);
    } else {
      values.merge(node.asText(), sign, Integer::sum);
    }
  }

  private void requireNothingMissing() {
    boolean anyNew = values.values().stream().anyMatch(surplus -> surplus < 0);
    values.forEach(
        (value, surplus) -> {
          if (surplus > 0 && (anyNew || !EMPTY.contains(value))) {
            throw LossCheck.changed();
          }
        });
    properties.values().forEach(it -> Refusal.within(Refusal::inEntry, it::requireNothingMissing));
  }
}
