package dev.escrow.benchmarks.rivals;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.Put;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;

/** The conditional writes that the hand-written peers share. */
final class Writes {
  private Writes() {}

  /** Writes an item at this version, if the stored one is at the version before. */
  static Put versioned(String table, Map<String, AttributeValue> attributes, long version) {
    Map<String, AttributeValue> item = new HashMap<>(attributes);
    item.put("v", AttributeValue.fromN(Long.toString(version)));
    return Put.builder()
        .tableName(table)
        .item(item)
        .conditionExpression("attribute_not_exists(pk) OR v = :v")
        .expressionAttributeValues(Map.of(":v", AttributeValue.fromN(Long.toString(version - 1))))
        .build();
  }

  /**
   * The item that keeps a trade from being replayed. Its sk is a key only where the table has one.
   */
  static Put tradeId(String table) {
    return Put.builder()
        .tableName(table)
        .item(
            Map.of(
                "pk",
                AttributeValue.fromS("trade#" + UUID.randomUUID()),
                "sk",
                AttributeValue.fromS("id")))
        .conditionExpression("attribute_not_exists(pk)")
        .build();
  }

  static TransactWriteItem action(Put put) {
    return TransactWriteItem.builder().put(put).build();
  }

  /** The same write, outside a transaction. */
  static PutItemRequest alone(Put put) {
    return PutItemRequest.builder()
        .tableName(put.tableName())
        .item(put.item())
        .conditionExpression(put.conditionExpression())
        .expressionAttributeValues(
            put.hasExpressionAttributeValues() ? put.expressionAttributeValues() : null)
        .build();
  }
}
