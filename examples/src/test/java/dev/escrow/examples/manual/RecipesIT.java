package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.ProfileStore;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Storage;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

@Timeout(120)
class RecipesIT {
  @Test
  void aGameLoopThatClosesOnItsOwnThreadSavesItsLiveState() {
    Storage storage = new InMemoryStorage();
    GameLoop game = new GameLoop(storage);
    var joining = game.heroes().join("alice");
    while (!joining.isDone()) {
      game.tick();
      Thread.onSpinWait();
    }
    joining.join().level++;
    game.stop();

    assertThat(stored(storage)).isEqualTo(new Hero(100, 2));
  }

  @Test
  void springBootSavesProfilesBeforeItClosesTheClient() {
    try (LocalDynamoDb server = LocalDynamoDb.start();
        DynamoDbAsyncClient client = clientOf(server)) {
      DynamoDbStorage storage = DynamoDbStorage.create(client, "game");
      storage.createTable().join();
      SpringApplication application = new SpringApplication(EscrowConfiguration.class);
      application.addInitializers(
          (GenericApplicationContext context) ->
              context.registerBean(DynamoDbAsyncClient.class, () -> clientOf(server)));

      try (ConfigurableApplicationContext context = application.run("--escrow.table=game")) {
        @SuppressWarnings("unchecked")
        ProfileStore<Hero> heroes = context.getBean(ProfileStore.class);
        heroes.load("alice").join().update(hero -> hero.plus(5)).join();
      }

      assertThat(stored(storage)).isEqualTo(new Hero(105, 1));
    }
  }

  private static Hero stored(Storage storage) {
    try (Escrow reader = Escrow.on(storage).build()) {
      ProfileStore<Hero> heroes =
          reader.store("heroes", Hero.class).template(new Hero(0, 0)).build();
      return heroes.view("alice").join().orElseThrow().value();
    }
  }

  static DynamoDbAsyncClient clientOf(LocalDynamoDb server) {
    return DynamoDbAsyncClient.builder()
        .endpointOverride(server.endpoint())
        .region(Region.of(server.region()))
        .credentialsProvider(
            StaticCredentialsProvider.create(
                AwsBasicCredentials.create(server.accessKey(), server.secretKey())))
        .build();
  }
}
