package dev.escrow.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Conflict;
import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.Restore;
import dev.escrow.StoreBuilder;
import dev.escrow.admin.Admin;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.admin.Restored;
import dev.escrow.storage.Item;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import dev.escrow.testing.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A game that keeps two weeks of history, and its operator. Tests extend it. */
class World {
  static final Duration RETENTION = Duration.ofDays(14);
  static final String COINS = "/coins";
  static final String GEMS = "/gems";

  record Gift(String item) {}

  record Game(TestServer server, ProfileStore<Player> players) {
    Escrow escrow() {
      return server.escrow();
    }

    void update(String key, UnaryOperator<Player> change) {
      players.shared(key).updateAndSave(change).join();
    }

    Player saved(String key) {
      return players.view(key).join().orElseThrow().value();
    }

    void sell(String id, String seller, String buyer, String item, long price) {
      sell(id, players.shared(seller), players.shared(buyer), item, price);
    }

    void sell(
        String id, Participant<Player> seller, Participant<Player> buyer, String item, long price) {
      assertCommits(
          escrow()
              .atomic(seller, buyer)
              .id(id)
              .run(
                  tx -> {
                    tx.update(seller, it -> it.without(item).plus(price));
                    tx.update(buyer, it -> it.with(item).plus(-price));
                  }));
    }

    void mail(String id, Participant<Player> sender, String recipient, String item) {
      assertCommits(
          escrow()
              .atomic(sender)
              .id(id)
              .run(
                  tx -> {
                    tx.update(sender, it -> it.without(item));
                    tx.send(players, recipient, new Gift(item));
                  }));
    }

    void redeem(String receipt, String key, UnaryOperator<Player> grant) {
      assertCommits(players.shared(key).redeem(receipt, grant));
    }

    Restore<Player> plan(String key, Instant time) {
      return players.restore(key, time, COINS, GEMS).join();
    }
  }

  final TestCluster cluster = TestCluster.withSeed(14);
  final VirtualTime time = cluster.time();
  final Game game = start("game", store -> {});
  final TestServer console = cluster.start("operator");
  final Admin admin = operatorOn(console, 1);

  final Game start(String name, Consumer<StoreBuilder<Player>> settings) {
    return start(cluster.start(name), settings);
  }

  final Game start(TestServer server, Consumer<StoreBuilder<Player>> settings) {
    StoreBuilder<Player> store =
        server
            .escrow()
            .store("players", Player.class)
            .template(Player.NEW)
            .mail(Gift.class, (player, gift) -> player.with(gift.item()))
            .keepHistory(RETENTION);
    settings.accept(store);
    return new Game(server, store.build());
  }

  /** A release in which every amount of coins is a hundred times larger. */
  final Game startWithCents() {
    return start(
        "cents",
        it ->
            it.migration(
                "cents",
                json -> json.put("coins", json.get("coins").asLong() * 100),
                letter -> {}));
  }

  static Admin operatorOn(TestServer machine, long seed) {
    return Admin.on(machine.storage())
        .scheduler(machine.scheduler())
        .random(new SplittableRandom(seed))
        .build();
  }

  /** A moment with no write near it, after which every profile is due a checkpoint. */
  final Instant mark() {
    time.advance(Duration.ofHours(1));
    Instant now = time.now();
    time.advance(Duration.ofSeconds(1));
    return now;
  }

  /** Logs a player in for long enough to claim her mail. */
  final void visit(String key) {
    Profile<Player> profile = game.players.load(key).join();
    time.advance(Duration.ofSeconds(2));
    profile.release().join();
  }

  static List<Restored> restore(Admin by, RestoreOptions options, String... keys) {
    List<Restored> results = new ArrayList<>();
    by.restore(Stream.of(keys).map(World::id).toList(), options, results::add).join();
    return results;
  }

  final List<Item> checkpointItems() {
    return cluster.table().items().stream()
        .filter(it -> it.key().partition().startsWith("history#"))
        .toList();
  }

  static ProfileId id(String key) {
    return new ProfileId("players", key);
  }

  /** Text that does not compress much. */
  static String noise(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(length).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes).substring(0, length);
  }

  static List<Conflict.Kind> kinds(List<Conflict> conflicts) {
    return conflicts.stream().map(Conflict::kind).toList();
  }

  static void assertCommits(CompletableFuture<Outcome> outcome) {
    assertThat(outcome.join()).isInstanceOf(Outcome.Committed.class);
  }

  static void assertAborts(CompletableFuture<Outcome> outcome, AbortReason reason) {
    assertThat(outcome.join())
        .isInstanceOfSatisfying(
            Outcome.Aborted.class, it -> assertThat(it.reason()).isEqualTo(reason));
  }
}
