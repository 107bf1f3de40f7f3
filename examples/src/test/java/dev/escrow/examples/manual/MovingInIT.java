package dev.escrow.examples.manual;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Escrow;
import dev.escrow.ProfileStore;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.error.ProfileNotFoundException;
import dev.escrow.examples.LocalClient;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

@Timeout(120)
class MovingInIT {
  record Gift(long coins) {}

  @AutoClose private static final LocalDynamoDb SERVER = LocalDynamoDb.dynalite();
  @AutoClose private final DynamoDbClient client = LocalClient.of(SERVER);

  private void addCoinsTheOldWay(String player, long coins) {
    client.updateItem(
        UpdateItemRequest.builder()
            .tableName("old-players")
            .key(Map.of("id", AttributeValue.fromS(player)))
            .updateExpression("ADD coins :coins")
            .conditionExpression("attribute_not_exists(moved)")
            .expressionAttributeValues(Map.of(":coins", AttributeValue.fromN("" + coins)))
            .build());
  }

  private Optional<Hero> fenceAndRead(String player) {
    UpdateItemRequest fence =
        UpdateItemRequest.builder()
            .tableName("old-players")
            .key(Map.of("id", AttributeValue.fromS(player)))
            .updateExpression("SET moved = :yes")
            .expressionAttributeValues(Map.of(":yes", AttributeValue.fromBool(true)))
            .returnValues(ReturnValue.ALL_NEW)
            .build();
    return Optional.ofNullable(client.updateItem(fence).attributes().get("coins"))
        .map(coins -> new Hero(Long.parseLong(coins.n()), 1));
  }

  @Test
  void everyOldWriteIsEitherCarriedOverOrRefused() {
    createOldTable();
    DynamoDbStorage storage = DynamoDbStorage.create(client, "game");
    storage.createTable().join();
    addCoinsTheOldWay("alice", 70);
    addCoinsTheOldWay("bob", 20);
    try (Escrow escrow = Escrow.on(storage).build()) {
      ProfileStore<Hero> heroes =
          escrow
              .store("heroes", Hero.class)
              .template(new Hero(100, 1))
              .firstLoad(player -> completedFuture(fenceAndRead(player)))
              .mail(Gift.class, (hero, gift) -> hero.plus(gift.coins()))
              .build();
      assertThat(heroes.view("alice").join()).isEmpty();
      addCoinsTheOldWay("alice", 5);

      heroes.existing("alice").updateAndSave(hero -> hero).join();

      assertThatThrownBy(() -> addCoinsTheOldWay("alice", 1))
          .isInstanceOf(ConditionalCheckFailedException.class);
      assertThat(heroes.view("alice").join().orElseThrow().value().coins()).isEqualTo(75);
      assertThat(fenceAndRead("alice")).contains(new Hero(75, 1));
      assertThatThrownBy(() -> heroes.existing("typo").updateAndSave(hero -> hero).join())
          .hasCauseInstanceOf(ProfileNotFoundException.class);
      assertThat(heroes.existing("bob").send("gift", new Gift(1)).join().applied()).isFalse();
      heroes.existing("bob").updateAndSave(hero -> hero).join();
      assertThat(heroes.existing("bob").send("gift", new Gift(1)).join().applied()).isTrue();
      assertThat(heroes.existing("bob").claimMail().join()).isOne();
      assertThat(heroes.view("bob").join().orElseThrow().value().coins()).isEqualTo(21);
    }
  }

  private void createOldTable() {
    client.createTable(
        table ->
            table
                .tableName("old-players")
                .billingMode(BillingMode.PAY_PER_REQUEST)
                .keySchema(key -> key.attributeName("id").keyType(KeyType.HASH))
                .attributeDefinitions(key -> key.attributeName("id").attributeType("S")));
    client.waiter().waitUntilTableExists(table -> table.tableName("old-players"));
  }
}
