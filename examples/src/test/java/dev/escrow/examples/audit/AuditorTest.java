package dev.escrow.examples.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.escrow.Profile;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Offer;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Post;
import dev.escrow.examples.game.Sales;
import dev.escrow.examples.game.Shop;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Storage;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.FaultyStorage;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AuditorTest {
  private final Storage table = new InMemoryStorage();
  private final World world =
      new World(Map.of("alice", Goods.of(10, "sword"), "bob", Goods.of(50)));
  private final GameServer server = GameServer.start("east", table);

  @BeforeEach
  void populate() {
    world.populate(server.game());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aSaleBetweenTwoViewsIsCountedOnce() {
    FaultyStorage slow = FaultyStorage.wrap(table);
    Injection sellerRead =
        slow.next(Step.READ).of("alice").where(call -> !call.isInbox()).inject(Fault.HOLD_REPLY);
    Injection buyerRead = slow.every(Step.READ).of("bob").inject(Fault.HOLD);
    try (Auditor auditor = new Auditor(slow, world)) {
      CompletableFuture<Census> census = CompletableFuture.supplyAsync(auditor::census);
      Call read = sellerRead.firstHit().join();
      await().until(() -> read.answer().isPresent());

      Offer offer = new Offer("offer", "alice", "sword", 30, "");
      Sales.accept(server.game(), offer, session("alice"), session("bob")).join();
      sellerRead.lift();
      buyerRead.lift();

      assertThat(census.join().differencesFrom(world.total())).isEmpty();
      assertThat(census.join().of("bob").total()).isEqualTo(Goods.of(20, "sword"));
    }
  }

  @Test
  void unopenedMailIsCountedWhileItsSenderLiesDead() {
    server.process().storage().next(Step.DECIDE).inject(Fault.CRASH_AFTER);
    server.unlessKilled(
        Post.send(server.game(), "1", session("alice"), "bob", Goods.of(3, "sword"), ""));

    try (Auditor auditor = new Auditor(table, world)) {
      Census census = auditor.census();
      assertThat(census.of("bob").inbox()).isEqualTo(Goods.of(3, "sword"));
      assertThat(census.differencesFrom(world.total())).isEmpty();
    }
  }

  @Test
  void unopenedMailIsCountedBesideADraftThatWasNeverDecided() {
    Profile<Player> alice = session("alice");
    Post.send(server.game(), "1", alice, "bob", Goods.of(3, "sword"), "").join();
    server.process().storage().next(Step.DECIDE).inject(Fault.CRASH_BEFORE);
    server.unlessKilled(Post.send(server.game(), "2", alice, "bob", Goods.of(5), ""));

    try (Auditor auditor = new Auditor(table, world)) {
      Census census = auditor.census();
      assertThat(census.of("bob").inbox()).isEqualTo(Goods.of(3, "sword"));
      assertThat(census.differencesFrom(world.total())).isEmpty();
    }
  }

  @Test
  void namesWhatIsLostAndWhatIsDuplicated() {
    Shop.grant("forged", session("bob"), Goods.of(1, "sword"), () -> {}).join();

    try (Auditor auditor = new Auditor(table, world)) {
      assertThat(auditor.census().differencesFrom(world.total().plus(Goods.of(0, "ring"))))
          .containsExactly(
              "there are 61 coins, not 60", "\"ring\" is lost", "there is one \"sword\" too many");
    }
  }

  private Profile<Player> session(String name) {
    return server.lobby().join(name).join();
  }
}
