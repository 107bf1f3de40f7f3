package dev.escrow.examples.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.GuildBank;
import dev.escrow.examples.game.Offer;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Post;
import dev.escrow.examples.game.Replies;
import dev.escrow.examples.game.Sales;
import dev.escrow.storage.Key;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import dev.escrow.testing.VirtualTime;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each storage call of a trade each fault in turn, in virtual time. */
@Execution(ExecutionMode.CONCURRENT)
class CensusUnderFaultsTest {
  private static final World WORLD =
      new World(Map.of("alice", Goods.of(50, "sword"), "bob", Goods.of(0, "shield")));
  private static final Goods PRICE = Goods.of(10);
  private static final Duration LATE = Duration.ofSeconds(8);

  enum Trade {
    SALE,
    REMOTE_SALE,
    /** The faults strike the server that lends the seller's profile. */
    REMOTE_SALE_AT_THE_SELLER,
    DEPOSIT,
    MAIL,
    MAIL_BESIDE_WAITING_MAIL
  }

  @ParameterizedTest
  @EnumSource
  void theTotalsHoldAfterEveryWrite(Trade trade) {
    Set<Step> struck = new HashSet<>();
    for (Fault.Kind kind : Fault.Kind.values()) {
      for (int call = 0; ; call++) {
        Injection injection = play(trade, new Fault(kind, LATE), call);
        if (injection.hits() == 0) {
          break;
        }
        struck.add(injection.firstHit().join().step());
      }
    }
    assertThat(struck)
        .containsAll(
            trade == Trade.REMOTE_SALE_AT_THE_SELLER
                ? Set.of(Step.SAVE, Step.ACQUIRE)
                : Set.of(Step.PREPARE, Step.DECIDE));
  }

  /**
   * Alice trades on east, and then both players load on a surviving server, which recovers them.
   */
  private static Injection play(Trade trade, Fault fault, int call) {
    String story = "%s with %s at call %d".formatted(trade, fault, call);
    TestCluster cluster = TestCluster.withSeed(call);
    TestServer east = cluster.start("east");
    TestServer west = cluster.start("west");
    Game game = Game.on(east.escrow());
    WORLD.populate(game);
    Profile<Player> alice = game.players().load("alice").join();
    Game other = Game.on(west.escrow());
    if (trade == Trade.REMOTE_SALE || trade == Trade.REMOTE_SALE_AT_THE_SELLER) {
      other.players().load("bob").join();
    }
    TestServer victim = trade == Trade.REMOTE_SALE_AT_THE_SELLER ? west : east;
    if (trade == Trade.MAIL_BESIDE_WAITING_MAIL) {
      Post.send(game, "first", alice, "bob", Goods.of(0, "sword"), "").join();
    }

    try (Auditor auditor = new Auditor(cluster.table(), WORLD, new VirtualTime())) {
      Set<String> problems = new HashSet<>();
      Runnable count = () -> problems.addAll(auditor.census().differencesFrom(WORLD.total()));
      Injection injection = victim.storage().next().where(newCalls()).skip(call).inject(fault);
      for (TestServer server : List.of(east, west)) {
        server
            .storage()
            .onReply(
                reply -> {
                  // What precedes a fault is counted in the runs whose fault is NONE.
                  if (injection.hits() > 0 && canMoveGoods(reply)) {
                    count.run();
                  }
                });
      }
      CompletableFuture<Outcome> outcome = Replies.tell(start(trade, game, alice), reply -> {});
      cluster.time().advance(Duration.ofSeconds(1));
      count.run();
      injection.lift();
      cluster.time().runUntil(() -> outcome.isDone() || east.isKilled());

      Game heir = victim.equals(east) ? other : game;
      WORLD.players().forEach(player -> heir.players().load(player).join());
      cluster.time().advance(LATE);
      count.run();

      assertThat(problems).as(story).isEmpty();
      if (outcome.isDone()) {
        assertThat(auditor.census().of("alice").total().coins())
            .as(story)
            .isEqualTo(outcome.join().applied() ? 40 : 50);
      }
      return injection;
    }
  }

  /** Leaves out heartbeats, and a poll that repeats a read with no write in between. */
  private static Predicate<Call> newCalls() {
    Set<Key> read = new HashSet<>();
    return call -> {
      if (call.step().isRoutine()) {
        return false;
      }
      if (call.isWrite()) {
        read.clear();
      }
      return call.isWrite() || read.add(call.key());
    };
  }

  private static boolean canMoveGoods(Call call) {
    return Set.of(Step.PREPARE, Step.DECIDE, Step.RULE_OUT, Step.ACQUIRE, Step.SAVE, Step.RELEASE)
        .contains(call.step());
  }

  private static CompletableFuture<Outcome> start(Trade trade, Game game, Profile<Player> alice) {
    Offer offer = new Offer("offer", "bob", "shield", PRICE.coins(), "");
    return switch (trade) {
      case SALE, REMOTE_SALE, REMOTE_SALE_AT_THE_SELLER ->
          Sales.accept(game, offer, game.players().existing("bob"), alice);
      case DEPOSIT -> new GuildBank(game, World.GUILD).deposit("1", alice, PRICE);
      case MAIL, MAIL_BESIDE_WAITING_MAIL -> Post.send(game, "1", alice, "bob", PRICE, "");
    };
  }
}
