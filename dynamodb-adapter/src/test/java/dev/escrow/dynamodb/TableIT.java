package dev.escrow.dynamodb;

import static dev.escrow.storage.StorageException.Kind.FATAL;
import static dev.escrow.storage.StorageException.Kind.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.dynamodb.Proxy.Reply;
import dev.escrow.storage.Condition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;

class TableIT extends ProxiedTest {
  private static final String REPLICAS = "\"Replicas\":[{\"RegionName\":\"eu-west-1\"}],";

  @Test
  void creatingIsOnDemandAndKeepsWhatIsThere() {
    var fresh = DynamoDbStorage.create(client, Server.unusedName());
    fresh.createTable().join();
    fresh.write(ITEM, Condition.ABSENT).join();

    CompletableFuture.allOf(fresh.createTable(), fresh.createTable()).join();

    assertThat(proxy.requests().get(0).body().path("BillingMode").asText())
        .isEqualTo("PAY_PER_REQUEST");
    assertThat(fresh.read(KEY).join()).contains(ITEM);
  }

  @Test
  void creatingWaitsUntilTheTableIsVisibleAndActive() {
    proxy.answer(
        request ->
            switch (proxy.actions().size()) {
              case 2 -> Reply.error(400, "ResourceNotFoundException");
              case 3 -> edited(request.forward(), "\"ACTIVE\"", "\"CREATING\"");
              default -> request.forward();
            });

    storage.createTable().join();

    assertThat(proxy.actions())
        .containsExactly("CreateTable", "DescribeTable", "DescribeTable", "DescribeTable");
  }

  @Test
  void aMissingTableIsNamedAndNotCreated() {
    String name = Server.unusedName();

    assertFails(DynamoDbStorage.create(client, name).verify(), REFUSED, name, "no such table");
    assertThat(proxy.actions()).containsExactly("DescribeTable");
  }

  @ParameterizedTest
  @CsvSource({"id, S, sk", "pk, N, sk", "sk, S, pk", "pk, S,"})
  void otherKeysAreRefused(String partition, String type, String sort) {
    String name = Server.unusedName();
    List<KeySchemaElement> keys = new ArrayList<>();
    List<AttributeDefinition> types = new ArrayList<>();
    keys.add(KeySchemaElement.builder().attributeName(partition).keyType(KeyType.HASH).build());
    types.add(AttributeDefinition.builder().attributeName(partition).attributeType(type).build());
    if (sort != null) {
      keys.add(KeySchemaElement.builder().attributeName(sort).keyType(KeyType.RANGE).build());
      types.add(AttributeDefinition.builder().attributeName(sort).attributeType("S").build());
    }
    client
        .createTable(
            create ->
                create
                    .tableName(name)
                    .keySchema(keys)
                    .attributeDefinitions(types)
                    .billingMode(BillingMode.PAY_PER_REQUEST))
        .join();
    var other = DynamoDbStorage.create(client, name);

    String[] words = {partition + " (" + type + ", HASH)", "needs pk (S, HASH), sk (S, RANGE)"};
    assertFails(other.createTable(), FATAL, words);
    assertFails(other.verify(), FATAL, words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        REPLICAS,
        REPLICAS + "\"MultiRegionConsistency\":\"EVENTUAL\",",
        "\"GlobalTableVersion\":\"2017.11.29\","
      })
  void anEventuallyConsistentGlobalTableNeedsTheStatement(String description) {
    describeWith(description);

    assertFails(storage.verify(), FATAL, "global table", "onlyOneRegionWrites()");
    assertThat(DynamoDbStorage.builder(client, table).onlyOneRegionWrites().build().verify())
        .succeedsWithin(Duration.ofMinutes(1));
  }

  @Test
  void aStronglyConsistentGlobalTableIsAccepted() {
    describeWith(REPLICAS + "\"MultiRegionConsistency\":\"STRONG\",");

    assertThat(storage.verify()).succeedsWithin(Duration.ofMinutes(1));
  }

  private void describeWith(String members) {
    proxy.answer(request -> edited(request.forward(), "\"TableName\"", members + "\"TableName\""));
  }

  private static Reply edited(Reply reply, String text, String replacement) {
    return new Reply(reply.status(), reply.body().replace(text, replacement));
  }
}
