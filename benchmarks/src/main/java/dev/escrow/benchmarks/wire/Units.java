package dev.escrow.benchmarks.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Base64;

/** DynamoDB's billing rules, on items as its JSON protocol writes them. */
public final class Units {
  /** The most that an item may hold. */
  public static final int ITEM_LIMIT = 400 * 1024;

  private Units() {}

  static int toWrite(int bytes) {
    return Math.max(1, (bytes + 1023) / 1024);
  }

  public static double toRead(int bytes, boolean consistent) {
    return Math.max(1, (bytes + 4095) / 4096) * (consistent ? 1 : 0.5);
  }

  /** A missing node has size zero. */
  static int sizeOfItem(JsonNode item) {
    return item.propertyStream().mapToInt(it -> utf8(it.getKey()) + sizeOf(it.getValue())).sum();
  }

  private static int sizeOf(JsonNode attribute) {
    String type = attribute.fieldNames().next();
    JsonNode value = attribute.get(type);
    return switch (type) {
      case "M" -> 3 + value.size() + sizeOfItem(value);
      case "L" -> 3 + value.size() + value.valueStream().mapToInt(Units::sizeOf).sum();
      case "SS", "NS", "BS" ->
          value.valueStream().mapToInt(it -> sizeOfScalar(type.substring(0, 1), it)).sum();
      default -> sizeOfScalar(type, value);
    };
  }

  private static int sizeOfScalar(String type, JsonNode value) {
    return switch (type) {
      case "S" -> utf8(value.asText());
      case "B" -> Base64.getDecoder().decode(value.asText()).length;
      case "N" -> 1 + (new BigDecimal(value.asText()).stripTrailingZeros().precision() + 1) / 2;
      default -> 1;
    };
  }

  private static int utf8(String text) {
    return text.getBytes(UTF_8).length;
  }
}
