package dev.escrow.dynamodb;

import static dev.escrow.storage.StorageException.Kind.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.KeyType.HASH;
import static software.amazon.awssdk.services.dynamodb.model.KeyType.RANGE;

import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;

/** A game's own index over the top-level fields of heads. */
class SecondaryIndexIT {
  private final String table = Server.unusedName();
  private final DynamoDbStorage storage = DynamoDbStorage.create(Server.CLIENT, table);

  @BeforeEach
  void createTableWithIndex() {
    GlobalSecondaryIndex byPrice =
        GlobalSecondaryIndex.builder()
            .indexName("byPrice")
            .keySchema(key("category", HASH), key("price", RANGE))
            .projection(projection -> projection.projectionType(ProjectionType.KEYS_ONLY))
            .build();
    Server.CLIENT
        .createTable(
            create ->
                create
                    .tableName(table)
                    .billingMode(BillingMode.PAY_PER_REQUEST)
                    .keySchema(key("pk", HASH), key("sk", RANGE))
                    .attributeDefinitions(
                        type("pk", "S"), type("sk", "S"), type("category", "S"), type("price", "N"))
                    .globalSecondaryIndexes(byPrice))
        .join();
    storage.createTable().join();
  }

  @Test
  void aTableWithAnIndexIsFit() {
    assertThat(storage.verify()).succeedsWithin(Duration.ofMinutes(1));
  }

  @Test
  void textsAndNumbersAreKeysOfTheIndexUntilAWriteLeavesThemOff() {
    Item dear = listing("dear", new Value.Whole(100));
    for (Item each : List.of(dear, listing("cheap", new Value.Whole(9)))) {
      storage.write(each, Condition.ABSENT).join();
    }
    assertThat(swordsByPrice()).containsExactly("cheap", "dear");
    assertThat(storage.read(dear.key()).join()).contains(dear);

    Item sold = new Item(dear.key(), new Version(1, 2), Map.of());
    storage.write(sold, new Condition.Between(1, 1, 1)).join();

    assertThat(swordsByPrice()).containsExactly("cheap");
  }

  @Test
  void aFieldOfAnotherTypeThanTheIndexsIsRefused() {
    var write = storage.write(listing("odd", new Value.Text("secret")), Condition.ABSENT);

    ProxiedTest.assertFails(write, REFUSED, "ValidationException");
  }

  private List<String> swordsByPrice() {
    return Server.CLIENT
        .query(
            query ->
                query
                    .tableName(table)
                    .indexName("byPrice")
                    .keyConditionExpression("category = :category")
                    .expressionAttributeValues(Map.of(":category", AttributeValue.fromS("swords"))))
        .join()
        .items()
        .stream()
        .map(item -> item.get("pk").s())
        .toList();
  }

  private static Item listing(String id, Value price) {
    Map<String, Value> fields = Map.of("category", new Value.Text("swords"), "price", price);
    return new Item(new Key(id, "head"), new Version(1, 1), fields);
  }

  private static KeySchemaElement key(String name, KeyType role) {
    return KeySchemaElement.builder().attributeName(name).keyType(role).build();
  }

  private static AttributeDefinition type(String name, String type) {
    return AttributeDefinition.builder().attributeName(name).attributeType(type).build();
  }
}
