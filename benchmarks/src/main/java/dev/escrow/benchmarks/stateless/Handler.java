package dev.escrow.benchmarks.stateless;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.benchmarks.data.Gear;
import dev.escrow.benchmarks.data.ItemList.Player;
import dev.escrow.dynamodb.DynamoDbStorage;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A request handler in a new process, which serves one request and halts as it answers. It uses
 * nothing of the benchmarks but their profile's class, so that its CPU time is a real handler's.
 */
public final class Handler {
  /** The exit status of a handler that halted before it could answer. */
  static final int KILLED = 9;

  static final String SELLER = "seller";
  static final String BUYER = "buyer";

  enum Request {
    BARE_WRITE,
    HAND_WRITTEN_SAVE,
    TRADE
  }

  private Handler() {}

  /**
   * Takes an endpoint, a request, and after how many of DynamoDB's answers to halt, or zero for
   * none. It prints the CPU nanoseconds of the whole process, with its compiler and its collector.
   */
  public static void main(String[] arguments) throws IOException {
    DynamoDbClient client = client(URI.create(arguments[0]), Integer.parseInt(arguments[2]));
    Request request = Request.valueOf(arguments[1]);
    if (request == Request.TRADE) {
      Escrow escrow = Escrow.on(DynamoDbStorage.create(client, "game")).stateless().build();
      trade(
          escrow, escrow.store("players", Player.class).template(new Player(0, List.of())).build());
    } else if (request == Request.HAND_WRITTEN_SAVE) {
      HandWrittenSave.run(client);
    } else {
      Map<String, AttributeValue> item =
          Map.of("pk", AttributeValue.fromS("bare"), "sk", AttributeValue.fromS("bare"));
      client.putItem(put -> put.tableName("game").item(item));
    }
    System.out.println(ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos());
    Runtime.getRuntime().halt(0);
  }

  /** The players swap their first items, and the buyer pays a coin. Fails unless it commits. */
  static void trade(Escrow escrow, ProfileStore<Player> players) {
    SharedProfile<Player> seller = players.existing(SELLER);
    SharedProfile<Player> buyer = players.existing(BUYER);
    Outcome outcome =
        escrow
            .atomic(seller, buyer)
            .id(UUID.randomUUID().toString())
            .run(
                tx -> {
                  Player selling = tx.get(seller);
                  Player buying = tx.get(buyer);
                  tx.set(seller, new Player(selling.coins() + 1, swapFirst(selling, buying)));
                  tx.set(buyer, new Player(buying.coins() - 1, swapFirst(buying, selling)));
                })
            .join();
    if (!(outcome instanceof Outcome.Committed)) {
      throw new IllegalStateException("a trade did not commit: " + outcome);
    }
  }

  private static List<Gear> swapFirst(Player own, Player other) {
    List<Gear> items = new ArrayList<>(own.items());
    items.set(0, other.items().get(0));
    return items;
  }

  private static DynamoDbClient client(URI endpoint, int haltAfter) {
    AtomicInteger answers = new AtomicInteger();
    ExecutionInterceptor killer =
        new ExecutionInterceptor() {
          @Override
          public void afterTransmission(
              Context.AfterTransmission call, ExecutionAttributes unused) {
            if (answers.incrementAndGet() == haltAfter) {
              Runtime.getRuntime().halt(KILLED);
            }
          }
        };
    return DynamoDbClient.builder()
        .httpClientBuilder(UrlConnectionHttpClient.builder())
        .endpointOverride(endpoint)
        .region(Region.US_EAST_1)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
        .overrideConfiguration(settings -> settings.addExecutionInterceptor(killer))
        .build();
  }
}
