package dev.escrow.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Conflict;
import dev.escrow.EscrowBuilder;
import dev.escrow.Profile;
import dev.escrow.ProfileView;
import dev.escrow.SharedProfile;
import dev.escrow.StoreBuilder;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** History beside sessions that lend, stateless servers, deletions and attributes. */
class LivesAndLoansTest extends World {
  private final Instant beforeTheBug;

  LivesAndLoansTest() {
    game.update("ann", it -> it.with("sword"));
    game.update("bob", it -> it.with("shield"));
    beforeTheBug = mark();
  }

  private void delete(String key) {
    SharedProfile<Player> doomed = game.players().shared(key);
    assertCommits(game.escrow().atomic(doomed).run(tx -> tx.delete(doomed)));
  }

  private Optional<Player> at(Instant then) {
    return game.players().viewAt("bob", then).join().map(ProfileView::value);
  }

  @Test
  void anOnlinePlayerIsRestoredByTheToolByAnotherServerAndByHerOwn() {
    Game host = start("host", StoreBuilder::allowRemoteTransactions);
    Profile<Player> bob = host.players().load("bob").join();
    host.sell("sale", host.players().shared("ann"), bob, "sword", 30);
    List<Runnable> ways =
        List.of(
            () -> restore(admin, RestoreOptions.to(beforeTheBug, COINS), "bob"),
            () -> assertCommits(game.plan("bob", beforeTheBug).apply()),
            () -> assertCommits(host.plan("bob", beforeTheBug).apply()));

    for (Runnable way : ways) {
      bob.update(it -> it.plus(1_000_000)).join();
      way.run();
      time.advance(Duration.ofSeconds(3));

      assertThat(bob.state()).isEqualTo(Profile.State.ACTIVE);
      assertThat(bob.get()).isEqualTo(Player.NEW.plus(-30).with("shield").with("sword"));
    }
  }

  @Test
  void aTradeBetweenOnlinePlayersIsUndone() {
    Game host = start("host", StoreBuilder::allowRemoteTransactions);
    Profile<Player> ann = host.players().load("ann").join();
    Profile<Player> bob = host.players().load("bob").join();
    host.sell("scam", ann, bob, "sword", 1);
    bob.update(it -> it.plus(5));

    assertCommits(admin.undo("scam", COINS).join().orElseThrow().apply());
    time.advance(Duration.ofSeconds(3));

    assertThat(ann.get()).isEqualTo(Player.NEW.with("sword"));
    assertThat(bob.get()).isEqualTo(Player.NEW.plus(5).with("shield"));
  }

  @Test
  void aStatelessServerKeepsCheckpointsRestoresAndUndoes() {
    Game handler = start(cluster.start("handler", EscrowBuilder::stateless), store -> {});
    handler.update("bob", it -> it.plus(1_000_000));
    handler.sell("sale", "ann", "bob", "sword", 30);

    assertCommits(handler.plan("bob", beforeTheBug).apply());
    assertThat(game.saved("bob")).isEqualTo(Player.NEW.plus(-30).with("shield").with("sword"));
    assertCommits(handler.escrow().undo("sale", COINS).join().orElseThrow().apply());
    assertThat(game.saved("bob")).isEqualTo(Player.NEW.with("shield"));
  }

  @Test
  void aServerSetsTheAttributesOfWhatItRestoresOrUndoes() {
    Game ranked = start("ranked", store -> store.attribute("wealth", Player::coins));
    ranked.update("bob", it -> it.plus(1_000_000));
    ranked.sell("sale", "ann", "bob", "sword", 30);
    Supplier<Value> wealth =
        () -> {
          time.advance(Duration.ofSeconds(1));
          return cluster
              .table()
              .read(new Key("profile#players#bob", "head"))
              .join()
              .orElseThrow()
              .fields()
              .get("wealth");
        };

    assertCommits(ranked.plan("bob", beforeTheBug).apply());
    assertThat(wealth.get()).isEqualTo(new Value.Whole(70));
    assertCommits(ranked.escrow().undo("sale", COINS).join().orElseThrow().apply());
    assertThat(wealth.get()).isEqualTo(new Value.Whole(100));
  }

  @Test
  void eachLifeOfAKeyCanBeViewedAndNothingShowsBetweenThem() {
    game.update("bob", it -> it.plus(1));
    time.advance(Duration.ofSeconds(1));
    Instant lastAlive = time.now();
    time.advance(Duration.ofSeconds(1));
    delete("bob");
    Instant between = mark();
    console.skewClock(Duration.ofDays(10));
    admin.prune(Duration.ofDays(7)).join();
    assertThat(at(lastAlive)).contains(Player.NEW.plus(1).with("shield"));

    game.update("bob", it -> it.with("reborn"));

    assertThat(at(beforeTheBug)).contains(Player.NEW.with("shield"));
    assertThat(at(between)).isEmpty();
    assertThat(at(mark())).contains(Player.NEW.with("reborn"));
  }

  @Test
  void neitherARestoreNorAnUndoCrossesIntoAnotherLife() {
    game.redeem("bonus", "bob", it -> it.plus(5));
    delete("bob");
    assertThat(kinds(game.plan("bob", beforeTheBug).conflicts()))
        .containsExactly(Conflict.Kind.DELETED);
    assertAborts(game.plan("bob", beforeTheBug).apply(Player.NEW), AbortReason.DECLINED);

    game.update("bob", it -> it.plus(1));

    assertThat(kinds(game.plan("bob", beforeTheBug).conflicts()))
        .containsExactly(Conflict.Kind.DELETED);
    assertThat(kinds(game.escrow().undoReceipt("bonus", COINS).join().orElseThrow().conflicts()))
        .containsExactly(Conflict.Kind.DELETED);
  }

  @Test
  void erasingAnOwnerRemovesTheCheckpointsOfTheirDeletedProfile() {
    delete("bob");

    admin.eraseOwner("bob").join();

    assertThat(checkpointItems()).isEmpty();
    assertThat(at(beforeTheBug)).isEmpty();
  }
}
