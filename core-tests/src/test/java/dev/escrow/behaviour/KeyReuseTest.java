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
  @Test
  void aLateWriteToAPrunedHeadMissesItsSuccessor() {
    Game early = start("early");
    early.storage().next(Step.RELEASE).inject(Fault.duplicate(Duration.ofSeconds(10)));
    early.escrow().atomic(early.shared("alice")).run(tx -> tx.abort("not yet")).join();
    pass(1);
    assertThat(operator(Duration.ZERO).prune(Admin.SHORTEST_RETENTION).join().emptyProfiles())
        .isOne();

    Profile<Player> alice = start("later").load("alice");
    alice.update(player -> player.with("sword"));
    alice.save().join();
    pass(20);

    assertThat(stored("alice").items()).containsExactly("sword");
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
