import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileStore;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** One server's game. It compiles against release 0.1.0 and against today's. */
record Game(Escrow escrow, ProfileStore<Player> players) implements AutoCloseable {
  static Game on(Escrow escrow) {
    return new Game(
        escrow,
        escrow
            .store("players", Player.class)
            .template(Player.NEW)
            .mail(Goods.class, Player::plus)
            .build());
  }

  static DynamoDbAsyncClient clientOf(URI endpoint) {
    var credentials = AwsBasicCredentials.create("test", "test");
    return DynamoDbAsyncClient.builder()
        .endpointOverride(endpoint)
        .region(Region.US_EAST_1)
        .credentialsProvider(StaticCredentialsProvider.create(credentials))
        .build();
  }

  /** Moves a handful. The body takes the given time, and holds its locks meanwhile. */
  CompletableFuture<Outcome> trade(
      String id, Participant<Player> from, Participant<Player> to, Duration pause) {
    return escrow
        .atomic(from, to)
        .id(id)
        .run(
            tx -> {
              sleep(pause);
              Goods moved = tx.get(from).goods().handful();
              tx.update(from, player -> player.minus(moved).step());
              tx.update(to, player -> player.plus(moved).step());
            });
  }

  CompletableFuture<Outcome> mail(String id, Participant<Player> from, String to) {
    return escrow
        .atomic(from)
        .id(id)
        .run(
            tx -> {
              Goods moved = tx.get(from).goods().handful();
              tx.update(from, player -> player.minus(moved));
              tx.send(players, to, moved);
            });
  }

  @Override
  public void close() {
    escrow.close();
  }

  static void expect(Object found, Object expected, String what) {
    if (!found.equals(expected)) {
      throw new AssertionError(what + ": expected " + expected + ", found " + found);
    }
  }

  /** Waits for up to a minute. The caller then says what it expected. */
  static void waitUntil(BooleanSupplier condition) {
    for (int i = 0; i < 600 && !condition.getAsBoolean(); i++) {
      sleep(Duration.ofMillis(100));
    }
  }

  static void sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
