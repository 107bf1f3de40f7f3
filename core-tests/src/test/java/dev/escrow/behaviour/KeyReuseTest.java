package dev.escrow.behaviour;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.admin.Admin;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Nothing from a key's earlier life reaches its next one, even after pruning. */
class KeyReuseTest extends World {
  private static void lockWithoutSaving(Game game, String key) {
    game.escrow().atomic(game.shared(key)).run(tx -> tx.abort("not yet")).join();
  }

  private long pruneHeads(Duration ahead) {
    return operator(ahead).prune(Admin.SHORTEST_RETENTION).join().emptyProfiles();
  }

  @Test
  void lateCopiesOfAKeysFirstLocksCannotUndoATradeThatFollowsPruning() {
    Game first = start("first");
    first.storage().next(Step.ACQUIRE).inject(Fault.duplicate(Duration.ofSeconds(5)));
    lockWithoutSaving(first, "bob");
    Game second = start("second");
    second.storage().next(Step.RELEASE).inject(Fault.duplicate(Duration.ofSeconds(90)));
    lockWithoutSaving(second, "bob");
    pass(1);
    pruneHeads(Duration.ZERO);
    pass(20);

    given("bob", Player.of(50, "sword"));
    pass(90);

    assertThat(stored("bob")).isEqualTo(Player.of(50, "sword"));
  }

  @Test
  void aLateWriteToAPrunedHeadMissesItsSuccessor() {
    Game early = start("early");
    early.storage().next(Step.RELEASE).inject(Fault.duplicate(Duration.ofSeconds(10)));
    lockWithoutSaving(early, "alice");
    pass(1);
    pruneHeads(Duration.ZERO);
    assertThat(pruneHeads(Duration.ofDays(8))).isOne();

    Profile<Player> alice = start("later").load("alice");
    alice.update(player -> player.with("sword"));
    alice.save().join();
    pass(20);

    assertThat(stored("alice").items()).containsExactly("sword");
  }

  @Test
  void aHeadThatWasNeverSavedGoesOnceItHasBeenUnusedForAWeek() {
    Game game = start("game");
    lockWithoutSaving(game, "alice");
    lockWithoutSaving(game, "bob");
    pass(1);
    assertThat(pruneHeads(Duration.ZERO)).isZero();
    lockWithoutSaving(game, "bob");
    pass(1);

    assertThat(pruneHeads(Duration.ofDays(6))).isZero();
    assertThat(pruneHeads(Duration.ofDays(8))).isOne();

    assertThat(items("head")).containsExactly(head("bob"));
    assertThat(game.load("bob").get()).isEqualTo(Player.NEW);
  }

  @Test
  void aFirstLoadDoesNotBringADeletedProfileBackAfterPruning() {
    Game game =
        start("game", store -> store.firstLoad(key -> completedFuture(Optional.of(Player.of(9)))));
    SharedProfile<Player> bob = game.existing("bob");
    assertCommits(game.escrow().atomic(bob).run(tx -> tx.delete(bob)));
    pass(1);

    operator(Duration.ofDays(8)).prune(Admin.SHORTEST_RETENTION).join();

    assertThat(game.load("bob").get()).isEqualTo(Player.NEW);
  }
}
