package dev.escrow.benchmarks.rivals;

import com.github.luben.zstd.Zstd;
import dev.escrow.benchmarks.wire.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.Put;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;

/** What a team writes by hand: profiles cached in memory, and a version check on each write. */
public final class HandWritten implements Peer {
  private final DynamoDbAsyncClient client;
  private final String table;
  private final boolean strongest;
  private final Map<String, Long> versions = new HashMap<>();

  private HandWritten(DynamoDbAsyncClient client, String table, boolean strongest) {
    this.client = client;
    this.table = table;
    this.strongest = strongest;
    client
        .createTable(
            create ->
                create
                    .tableName(table)
                    .billingMode("PAY_PER_REQUEST")
                    .keySchema(key -> key.attributeName("pk").keyType("HASH"))
                    .attributeDefinitions(key -> key.attributeName("pk").attributeType("S")))
        .join();
  }

  /** Stores JSON as it is, and has no guard against a replay. */
  public static HandWritten plain(DynamoDbAsyncClient client) {
    return new HandWritten(client, "plain", false);
  }

  /** Compresses with zstd, and guards against a replay with an item for each trade. */
  public static HandWritten strongest(DynamoDbAsyncClient client) {
    return new HandWritten(client, "strongest", true);
  }

  @Override
  public String name() {
    return strongest ? "TransactWriteItems, zstd and id" : "TransactWriteItems";
  }

  @Override
  public boolean fits(byte[] json) {
    return stored(json).length < Units.ITEM_LIMIT;
  }

  @Override
  public void write(byte[] first, byte[] second) {
    List<Put> puts = new ArrayList<>(List.of(put("first", first), put("second", second)));
    if (strongest) {
      puts.add(
          Put.builder()
              .tableName(table)
              .item(Map.of("pk", AttributeValue.fromS("trade#" + UUID.randomUUID())))
              .conditionExpression("attribute_not_exists(pk)")
              .build());
    }
    List<TransactWriteItem> items =
        puts.stream().map(put -> TransactWriteItem.builder().put(put).build()).toList();
    client.transactWriteItems(transaction -> transaction.transactItems(items)).join();
  }

  /** Saves one profile with one conditional PutItem. */
  public void save(String key, byte[] json) {
    Put put = put(key, json);
    client
        .putItem(
            request ->
                request
                    .tableName(table)
                    .item(put.item())
                    .conditionExpression(put.conditionExpression())
                    .expressionAttributeValues(put.expressionAttributeValues()))
        .join();
  }

  /** Reads one profile, and takes no lock. */
  public void load(String key) {
    Map<String, AttributeValue> id = Map.of("pk", AttributeValue.fromS(key));
    client.getItem(get -> get.tableName(table).key(id).consistentRead(true)).join();
  }

  private Put put(String key, byte[] json) {
    long version = versions.merge(key, 1L, Long::sum);
    return Put.builder()
        .tableName(table)
        .item(
            Map.of(
                "pk", AttributeValue.fromS(key),
                "v", AttributeValue.fromN(Long.toString(version)),
                "d", AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(stored(json)))))
        .conditionExpression("attribute_not_exists(pk) OR v = :v")
        .expressionAttributeValues(Map.of(":v", AttributeValue.fromN(Long.toString(version - 1))))
        .build();
  }

  private byte[] stored(byte[] json) {
    return strongest ? Zstd.compress(json) : json;
  }
}
