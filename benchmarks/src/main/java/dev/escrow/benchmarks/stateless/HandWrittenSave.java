package dev.escrow.benchmarks.stateless;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.luben.zstd.Zstd;
import dev.escrow.benchmarks.data.ItemList.Player;
import dev.escrow.benchmarks.data.Shape;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Reads, changes and writes one profile with Jackson and zstd, and with no Escrow. */
final class HandWrittenSave {
  private static final Map<String, AttributeValue> KEY =
      Map.of("pk", AttributeValue.fromS("hand-written"), "sk", AttributeValue.fromS("profile"));

  private HandWrittenSave() {}

  static void run(DynamoDbClient client) throws IOException {
    ObjectMapper json = new ObjectMapper();
    AttributeValue stored =
        client.getItem(get -> get.tableName("game").key(KEY).consistentRead(true)).item().get("d");
    Player player =
        json.readValue(
            Zstd.decompress(requireNonNull(stored).b().asByteArray(), 2 * Shape.KB), Player.class);
    byte[] changed = json.writeValueAsBytes(new Player(player.coins() + 1, player.items()));
    client.putItem(put -> put.tableName("game").item(item(changed)));
  }

  /** The item that holds a profile of under 2 KB. */
  static Map<String, AttributeValue> item(byte[] json) {
    Map<String, AttributeValue> item = new HashMap<>(KEY);
    item.put("d", AttributeValue.fromB(SdkBytes.fromByteArray(Zstd.compress(json))));
    return item;
  }
}
