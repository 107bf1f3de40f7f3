package dev.escrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.ProfileStore;
import dev.escrow.Timings;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.storage.Storage;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.List;

/** A game server on a new table. */
final class Game implements AutoCloseable {
  record Player(long coins, List<String> items) {}

  record Gift(String item) {}

  private static final Timings QUICK =
      Timings.defaults().withPresence(Duration.ofMillis(300), Duration.ofSeconds(3));

  final DynamoDbStorage storage;
  final TestServer server;
  final ProfileStore<Player> players;

  Game(DynamoDbStorage storage, Duration clockBehind) {
    this.storage = storage;
    storage.createTable().join();
    server = TestServer.inRealTime(storage, builder -> builder.serverName("game").timings(QUICK));
    server.skewClock(clockBehind.negated());
    players =
        server
            .escrow()
            .store("players", Player.class)
            .template(new Player(100, List.of()))
            .mail(Gift.class, (player, gift) -> player)
            .build();
  }

  void sell(String id, String memo, Participant<Player> seller, Participant<Player> buyer) {
    Outcome outcome =
        server
            .escrow()
            .atomic(seller, buyer)
            .id(id)
            .memo(memo)
            .run(
                tx -> {
                  tx.update(seller, it -> new Player(it.coins() + 30, it.items()));
                  tx.update(buyer, it -> new Player(it.coins() - 30, List.of("sword")));
                })
            .join();
    assertThat(outcome.applied()).isTrue();
  }

  void sell(String id, String memo, String seller, String buyer) {
    sell(id, memo, players.shared(seller), players.shared(buyer));
  }

  Player saved(String key) {
    return players.view(key).join().orElseThrow().value();
  }

  /** The whole table as text. */
  String rawScan() {
    StringBuilder text = new StringBuilder();
    String cursor = null;
    do {
      Storage.Page page = storage.scan("", "", cursor).join();
      text.append(page.items());
      cursor = page.next();
    } while (cursor != null);
    return text.toString();
  }

  @Override
  public void close() {
    server.close();
  }
}
