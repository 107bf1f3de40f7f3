package dev.escrow.examples.listings;

import static dev.escrow.examples.listings.Listing.Category.ARMOUR;
import static dev.escrow.examples.listings.Listing.Category.WEAPONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.SharedProfile;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.examples.LocalClient;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.listings.Catalogue.Row;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;

@Timeout(120)
class MarketplaceIT {
  private static final World WORLD =
      new World(
          Map.of(
              "alice", Goods.of(0, "sword", "axe", "bow", "helm"),
              "bob", Goods.of(100),
              "carol", Goods.of(100)));

  @ParameterizedTest(name = "stateless: {0}")
  @ValueSource(booleans = {false, true})
  void aListingIsBrowsedByPriceUntilItSellsOnce(boolean stateless) {
    try (LocalDynamoDb server = LocalDynamoDb.dynalite();
        DynamoDbClient client = LocalClient.of(server)) {
      var settings = Escrow.on(createTable(client));
      try (Escrow escrow = (stateless ? settings.stateless() : settings).build()) {
        var enhanced = DynamoDbEnhancedClient.builder().dynamoDbClient(client).build();
        trade(Game.on(escrow), new Catalogue(enhanced, "game"));
      }
    }
  }

  private static void trade(Game game, Catalogue catalogue) {
    WORLD.populate(game);
    Marketplace market = new Marketplace(game);
    SharedProfile<Player> alice = game.players().existing("alice");
    SharedProfile<Player> bob = game.players().existing("bob");
    market.list("1", alice, "sword", WEAPONS, 30).join();
    market.list("2", alice, "axe", WEAPONS, 9).join();
    market.list("3", alice, "bow", WEAPONS, 500).join();
    market.list("4", alice, "helm", ARMOUR, 5).join();
    awaitWeapons(catalogue, new Row("2", "axe", 9), new Row("1", "sword", 30));

    assertThat(market.buy("1", bob).join()).isInstanceOf(Outcome.Committed.class);
    assertThat(market.buy("1", bob).join()).isInstanceOf(Outcome.Duplicate.class);
    assertThat(market.buy("1", game.players().existing("carol")).join().applied()).isFalse();
    assertThat(market.buy("typo", bob).join().applied()).isFalse();
    assertThat(market.buy("3", bob).join().applied()).isFalse();
    assertThat(market.withdraw("2", bob).join().applied()).isFalse();
    awaitWeapons(catalogue, new Row("2", "axe", 9));
    assertThat(market.withdraw("2", alice).join().applied()).isTrue();
    awaitWeapons(catalogue);

    assertThat(alice.claimMail().join()).isOne();
    assertThat(goodsOf(game, "alice")).isEqualTo(Goods.of(30, "axe"));
    assertThat(goodsOf(game, "bob")).isEqualTo(Goods.of(70, "sword"));
    assertThat(goodsOf(game, "carol")).isEqualTo(Goods.of(100));
  }

  private static void awaitWeapons(Catalogue catalogue, Row... rows) {
    await().untilAsserted(() -> assertThat(catalogue.cheapest(WEAPONS, 100)).containsExactly(rows));
  }

  private static Goods goodsOf(Game game, String player) {
    return game.players().view(player).join().orElseThrow().value().goods();
  }

  private static DynamoDbStorage createTable(DynamoDbClient client) {
    GlobalSecondaryIndex byPrice =
        GlobalSecondaryIndex.builder()
            .indexName(Catalogue.INDEX)
            .keySchema(key("category", KeyType.HASH), key("price", KeyType.RANGE))
            .projection(
                it -> it.projectionType(ProjectionType.INCLUDE).nonKeyAttributes("listing", "item"))
            .build();
    client.createTable(
        table ->
            table
                .tableName("game")
                .billingMode(BillingMode.PAY_PER_REQUEST)
                .keySchema(key("pk", KeyType.HASH), key("sk", KeyType.RANGE))
                .attributeDefinitions(
                    type("pk", "S"), type("sk", "S"), type("category", "S"), type("price", "N"))
                .globalSecondaryIndexes(byPrice));
    DynamoDbStorage storage = DynamoDbStorage.create(client, "game");
    storage.createTable().join();
    return storage;
  }

  private static KeySchemaElement key(String name, KeyType role) {
    return KeySchemaElement.builder().attributeName(name).keyType(role).build();
  }

  private static AttributeDefinition type(String name, String type) {
    return AttributeDefinition.builder().attributeName(name).attributeType(type).build();
  }
}
