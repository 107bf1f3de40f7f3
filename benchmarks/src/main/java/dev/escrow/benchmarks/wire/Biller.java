package dev.escrow.benchmarks.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Prices requests as DynamoDB would. A write costs the larger of the item before and after, so this
 * remembers every item's size, and must see each table from its creation on. Thread-safe.
 */
final class Biller {
  /** What one request cost. */
  record Charge(String subject, double readUnits, double writeUnits) {}

  private final Map<String, List<String>> keyNames = new ConcurrentHashMap<>();
  private final Map<String, Integer> sizes = new ConcurrentHashMap<>();
  private final UnaryOperator<JsonNode> getItem;

  /** The function sends a GetItem that nobody is billed for. */
  Biller(UnaryOperator<JsonNode> getItem) {
    this.getItem = getItem;
  }

  /** Empty for a request that is about tables, not items. */
  Optional<Charge> charge(String operation, JsonNode request, JsonNode response, boolean applied) {
    boolean consistent = request.path("ConsistentRead").asBoolean();
    return switch (operation) {
      case "GetItem" -> {
        int size = Units.sizeOfItem(response.path("Item"));
        yield Optional.of(new Charge(keyOf(request), Units.toRead(size, consistent), 0));
      }
      case "Query" -> {
        int size = response.path("Items").valueStream().mapToInt(Units::sizeOfItem).sum();
        String subject = request.path("ExpressionAttributeValues").toString();
        yield Optional.of(new Charge(subject, Units.toRead(size, consistent), 0));
      }
      case "PutItem", "UpdateItem", "DeleteItem" ->
          Optional.of(new Charge(keyOf(request), 0, write(operation, request, applied)));
      case "TransactWriteItems" -> {
        int units = 0;
        for (JsonNode action : request.path("TransactItems")) {
          String kind = action.fieldNames().next();
          units += 2 * write(kind + "Item", action.get(kind), applied);
        }
        yield Optional.of(new Charge("", 0, units));
      }
      case "BatchWriteItem" -> {
        int units = 0;
        for (Map.Entry<String, JsonNode> table : request.path("RequestItems").properties()) {
          for (JsonNode action : table.getValue()) {
            String kind = action.fieldNames().next();
            ObjectNode single = action.get(kind).deepCopy();
            units +=
                write(
                    kind.replace("Request", "Item"),
                    single.put("TableName", table.getKey()),
                    applied);
          }
        }
        yield Optional.of(new Charge("", 0, units));
      }
      case "CreateTable" -> {
        keyNames.put(
            request.path("TableName").asText(),
            request.path("KeySchema").findValuesAsText("AttributeName"));
        yield Optional.empty();
      }
      case "DescribeTable", "ListTables" -> Optional.empty();
      default -> throw new IllegalArgumentException("no billing rule for " + operation);
    };
  }

  private int write(String operation, JsonNode request, boolean applied) {
    String key = keyOf(request);
    int before = sizes.getOrDefault(key, 0);
    int after =
        switch (operation) {
          case "PutItem" -> Units.sizeOfItem(request.get("Item"));
          case "DeleteItem" -> 0;
          default -> storedSize(request);
        };
    if (applied) {
      sizes.put(key, after);
    }
    return Units.toWrite(Math.max(before, after));
  }

  private int storedSize(JsonNode request) {
    ObjectNode read = ((ObjectNode) request).objectNode().put("ConsistentRead", true);
    read.set("TableName", request.get("TableName"));
    read.set("Key", request.get("Key"));
    return Units.sizeOfItem(getItem.apply(read).path("Item"));
  }

  private String keyOf(JsonNode request) {
    String table = request.path("TableName").asText();
    JsonNode attributes = request.has("Key") ? request.get("Key") : request.get("Item");
    return keyNames.getOrDefault(table, List.of()).stream()
        .map(name -> attributes.path(name).toString())
        .collect(Collectors.joining(" ", table + " ", ""));
  }
}
