package dev.escrow.benchmarks.rivals;

import dev.escrow.benchmarks.data.Contents;
import dev.escrow.benchmarks.rig.Many;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.Put;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/**
 * AWS's gaming profile schema: a player is an item collection, with a header for her coins and an
 * item for each inventory entry. The header's version guards the collection, and the header holds
 * the inventory's order, so a re-sort rewrites no entry.
 */
public final class ItemPerEntry implements HandWritten {
  private static final String HEADER = "#";
  private static final int BATCH_LIMIT = 25;

  private final DynamoDbAsyncClient client;
  private final String table;
  private final boolean atomicSaves;
  private final List<Player> players = new ArrayList<>();
  private int started;

  private ItemPerEntry(DynamoDbAsyncClient client, String table, boolean atomicSaves) {
    this.client = client;
    this.table = table;
    this.atomicSaves = atomicSaves;
    client
        .createTable(
            create ->
                create
                    .tableName(table)
                    .billingMode("PAY_PER_REQUEST")
                    .keySchema(
                        key -> key.attributeName("pk").keyType("HASH"),
                        key -> key.attributeName("sk").keyType("RANGE"))
                    .attributeDefinitions(
                        key -> key.attributeName("pk").attributeType("S"),
                        key -> key.attributeName("sk").attributeType("S")))
        .join();
  }

  /** Saves in a transaction, so that a crash leaves all of a save or none, as with Escrow. */
  public static ItemPerEntry withAtomicSaves(DynamoDbAsyncClient client) {
    return new ItemPerEntry(client, "entries", true);
  }

  /** Saves with separate writes, at half the price. A crash can leave part of a save. */
  public static ItemPerEntry withSeparateWrites(DynamoDbAsyncClient client) {
    return new ItemPerEntry(client, "separate", false);
  }

  @Override
  public String name() {
    return atomicSaves ? "item per entry" : "item per entry, saves not atomic";
  }

  @Override
  public boolean fits(Contents profile) {
    return true;
  }

  /** It stores nothing: a write of under 1 KB costs the same whether or not the item was there. */
  @Override
  public void start(Contents first, Contents second) {
    players.clear();
    players.add(new Player(Many.key(started++), first));
    players.add(new Player(Many.key(started++), second));
  }

  @Override
  public void storeInFull() {
    Player player = players.get(0);
    List<WriteRequest> puts = new ArrayList<>();
    player
        .slots
        .all()
        .forEach(
            (slot, entry) ->
                puts.add(
                    WriteRequest.builder()
                        .putRequest(put -> put.item(player.item(slot, entry)))
                        .build()));
    for (int from = 0; from < puts.size(); from += BATCH_LIMIT) {
      var batch = Map.of(table, puts.subList(from, Math.min(puts.size(), from + BATCH_LIMIT)));
      if (!client
          .batchWriteItem(write -> write.requestItems(batch))
          .join()
          .unprocessedItems()
          .isEmpty()) {
        throw new IllegalStateException("the server left entries unwritten");
      }
    }
    client.putItem(Writes.alone(player.header())).join();
  }

  @Override
  public void trade(Contents first, Contents second) {
    List<TransactWriteItem> actions = new ArrayList<>(players.get(0).changeTo(first));
    actions.addAll(players.get(1).changeTo(second));
    actions.add(Writes.action(Writes.tradeId(table)));
    transact(actions);
  }

  @Override
  public void save(Contents first) {
    List<TransactWriteItem> actions = players.get(0).changeTo(first);
    if (atomicSaves) {
      transact(actions);
    } else {
      Many.atOnce(actions.size(), i -> sendAlone(actions.get(i)));
    }
  }

  @Override
  public void load() {
    client
        .queryPaginator(
            query ->
                query
                    .tableName(table)
                    .keyConditionExpression("pk = :pk")
                    .expressionAttributeValues(Map.of(":pk", players.get(0).partition))
                    .consistentRead(true))
        .subscribe(page -> {})
        .join();
  }

  @Override
  public CompletableFuture<?> readForChange(int player) {
    Player owner = players.get(player);
    return CompletableFuture.allOf(read(owner.key(HEADER)), read(owner.key("0")));
  }

  private CompletableFuture<?> read(Map<String, AttributeValue> key) {
    return client.getItem(get -> get.tableName(table).key(key).consistentRead(true));
  }

  private void transact(List<TransactWriteItem> actions) {
    client.transactWriteItems(transaction -> transaction.transactItems(actions)).join();
  }

  private CompletableFuture<Void> sendAlone(TransactWriteItem action) {
    CompletableFuture<?> sent =
        action.put() != null
            ? client.putItem(Writes.alone(action.put()))
            : client.deleteItem(delete -> delete.tableName(table).key(action.delete().key()));
    return sent.thenRun(() -> {});
  }

  private final class Player {
    private final AttributeValue partition;
    private final Slots slots = new Slots();
    private long coins;
    private long version;

    Player(String key, Contents profile) {
      partition = AttributeValue.fromS(key);
      coins = profile.coins();
      slots.changeTo(profile.entries());
    }

    List<TransactWriteItem> changeTo(Contents profile) {
      coins = profile.coins();
      Slots.Changes changes = slots.changeTo(profile.entries());
      List<TransactWriteItem> actions = new ArrayList<>(List.of(Writes.action(header())));
      changes
          .written()
          .forEach(
              (slot, entry) ->
                  actions.add(
                      Writes.action(
                          Put.builder().tableName(table).item(item(slot, entry)).build())));
      for (int slot : changes.deleted()) {
        actions.add(
            TransactWriteItem.builder()
                .delete(delete -> delete.tableName(table).key(key(Integer.toString(slot))))
                .build());
      }
      return actions;
    }

    /** The header at its next version. */
    Put header() {
      Map<String, AttributeValue> item = new HashMap<>(key(HEADER));
      item.put("coins", AttributeValue.fromN(Long.toString(coins)));
      item.put("order", AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(slots.order())));
      return Writes.versioned(table, item, ++version);
    }

    Map<String, AttributeValue> item(int slot, String entry) {
      Map<String, AttributeValue> item = new HashMap<>(key(Integer.toString(slot)));
      item.put("d", AttributeValue.fromS(entry));
      return item;
    }

    Map<String, AttributeValue> key(String sort) {
      return Map.of("pk", partition, "sk", AttributeValue.fromS(sort));
    }
  }
}
