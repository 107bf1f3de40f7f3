package dev.escrow.benchmarks.rivals;

import com.github.luben.zstd.Zstd;
import dev.escrow.benchmarks.data.Contents;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.wire.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.Put;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;

/** One item for each profile, which every write replaces. */
public final class WholeProfile implements HandWritten {
  private final DynamoDbAsyncClient client;
  private final String table;
  private final boolean compressed;
  private final long[] versions = new long[2];

  private WholeProfile(DynamoDbAsyncClient client, String table, boolean compressed) {
    this.client = client;
    this.table = table;
    this.compressed = compressed;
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
  public static WholeProfile plain(DynamoDbAsyncClient client) {
    return new WholeProfile(client, "plain", false);
  }

  /** Compresses with zstd, and guards against a replay with an item for each trade. */
  public static WholeProfile compressed(DynamoDbAsyncClient client) {
    return new WholeProfile(client, "compressed", true);
  }

  @Override
  public String name() {
    return compressed ? "one item, zstd" : "one item";
  }

  @Override
  public boolean fits(Contents profile) {
    return stored(profile).length < Units.ITEM_LIMIT;
  }

  @Override
  public void trade(Contents first, Contents second) {
    List<Put> puts = new ArrayList<>(List.of(put(0, first), put(1, second)));
    if (compressed) {
      puts.add(Writes.tradeId(table));
    }
    List<TransactWriteItem> actions = puts.stream().map(Writes::action).toList();
    client.transactWriteItems(transaction -> transaction.transactItems(actions)).join();
  }

  @Override
  public void save(Contents first) {
    client.putItem(Writes.alone(put(0, first))).join();
  }

  @Override
  public void load() {
    readForChange(0).join();
  }

  @Override
  public CompletableFuture<?> readForChange(int player) {
    return client.getItem(
        get -> get.tableName(table).key(Map.of("pk", key(player))).consistentRead(true));
  }

  private Put put(int player, Contents profile) {
    AttributeValue data = AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(stored(profile)));
    return Writes.versioned(table, Map.of("pk", key(player), "d", data), ++versions[player]);
  }

  private static AttributeValue key(int player) {
    return AttributeValue.fromS(Many.key(player));
  }

  private byte[] stored(Contents profile) {
    return compressed ? Zstd.compress(profile.json()) : profile.json();
  }
}
