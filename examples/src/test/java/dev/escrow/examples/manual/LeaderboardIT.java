package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static software.amazon.awssdk.services.dynamodb.model.KeyType.HASH;
import static software.amazon.awssdk.services.dynamodb.model.KeyType.RANGE;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;

@Timeout(120)
class LeaderboardIT {
  static ProfileStore<Hero> heroes(Escrow escrow) {
    return escrow
        .store("heroes", Hero.class)
        .template(new Hero(100, 1))
        .attribute("board", hero -> hero.level() >= 10 ? "heroes" : null)
        .attribute("score", Hero::level)
        .build();
  }

  static List<String> topTen(DynamoDbAsyncClient client) {
    QueryRequest highestFirst =
        QueryRequest.builder()
            .tableName("game")
            .indexName("leaderboard")
            .keyConditionExpression("board = :board")
            .expressionAttributeValues(Map.of(":board", AttributeValue.fromS("heroes")))
            .scanIndexForward(false)
            .limit(10)
            .build();
    return client.query(highestFirst).join().items().stream()
        .map(item -> item.get("pk").s().substring("profile#heroes#".length()))
        .toList();
  }

  @Test
  void theBoardRanksSavedLevelsAndLeavesBeginnersOff() {
    try (LocalDynamoDb server = LocalDynamoDb.start();
        DynamoDbAsyncClient client = RecipesIT.clientOf(server);
        Escrow escrow = Escrow.on(tableWithIndex(client)).build()) {
      ProfileStore<Hero> heroes = heroes(escrow);
      Map.of("alice", 20, "bob", 100, "carol", 9)
          .forEach(
              (key, level) -> heroes.shared(key).updateAndSave(hero -> new Hero(0, level)).join());
      await().untilAsserted(() -> assertThat(topTen(client)).containsExactly("bob", "alice"));

      Profile<Hero> carol = heroes.load("carol").join();
      carol.update(hero -> new Hero(0, 50)).join();
      carol.save().join();

      await()
          .untilAsserted(() -> assertThat(topTen(client)).containsExactly("bob", "carol", "alice"));
    }
  }

  private static DynamoDbStorage tableWithIndex(DynamoDbAsyncClient client) {
    GlobalSecondaryIndex index =
        GlobalSecondaryIndex.builder()
            .indexName("leaderboard")
            .keySchema(key("board", HASH), key("score", RANGE))
            .projection(projection -> projection.projectionType(ProjectionType.KEYS_ONLY))
            .build();
    client
        .createTable(
            table ->
                table
                    .tableName("game")
                    .billingMode(BillingMode.PAY_PER_REQUEST)
                    .keySchema(key("pk", HASH), key("sk", RANGE))
                    .attributeDefinitions(
                        type("pk", "S"), type("sk", "S"), type("board", "S"), type("score", "N"))
                    .globalSecondaryIndexes(index))
        .join();
    DynamoDbStorage storage = DynamoDbStorage.create(client, "game");
    storage.createTable().join(); // The table exists, so this only waits until it is active.
    return storage;
  }

  private static KeySchemaElement key(String name, KeyType role) {
    return KeySchemaElement.builder().attributeName(name).keyType(role).build();
  }

  private static AttributeDefinition type(String name, String type) {
    return AttributeDefinition.builder().attributeName(name).attributeType(type).build();
  }
}
