package dev.escrow.examples.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.window.TradeWindow.Side;
import dev.escrow.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TradeWindowTest {
  private static final Goods SWORD = Goods.of(0, "sword");

  private final TestCluster cluster = TestCluster.withSeed(1);
  private final Game east = Game.on(cluster.start("east").escrow());
  private final Game west = Game.on(cluster.start("west").escrow());
  private final Profile<Player> alice = join(east, "alice", SWORD);
  private final Profile<Player> bob = join(west, "bob", Goods.of(100));

  @Test
  void bothServersCompleteTheWindowAndItSwapsOnce() {
    TradeWindow window = swordFor("bob", 30);

    var calls = List.of(window.complete(east, alice), window.complete(west, bob));

    assertThat(calls.stream().map(CompletableFuture::join))
        .allMatch(Outcome::applied)
        .filteredOn(Outcome.Committed.class::isInstance)
        .hasSize(1);
    cluster.time().advance(Duration.ofSeconds(1));
    assertThat(alice.get().goods()).isEqualTo(Goods.of(30));
    assertThat(bob.get().goods()).isEqualTo(Goods.of(70, "sword"));
    assertThat(List.of(alice.state(), bob.state())).containsOnly(Profile.State.ACTIVE);
  }

  @Test
  void coinsThatWereJustSpentOnTheOtherServerCannotBeTraded() {
    bob.save().join();
    bob.update(player -> player.minus(Goods.of(90)));

    assertThat(whyNot(swordFor("bob", 30))).isEqualTo(AbortReason.DECLINED);
    assertThat(alice.get().goods()).isEqualTo(SWORD);
  }

  @Test
  void aMistypedNameIsNoPlayer() {
    assertThat(whyNot(swordFor("bbo", 0))).isEqualTo(AbortReason.NOT_FOUND);
  }

  private AbortReason whyNot(TradeWindow window) {
    return ((Outcome.Aborted) window.complete(east, alice).join()).reason();
  }

  private static TradeWindow swordFor(String buyer, long coins) {
    return new TradeWindow("1", new Side("alice", SWORD), new Side(buyer, Goods.of(coins)));
  }

  private static Profile<Player> join(Game game, String name, Goods goods) {
    Profile<Player> profile = game.players().load(name).join();
    profile.update(player -> player.plus(goods)).join();
    return profile;
  }
}
