package dev.escrow.operations;

import static dev.escrow.operations.World.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Profile;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Unlocked;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Player;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class UnlockTest {
  private final World world = new World();
  private final Game game = world.game;
  private final Admin admin = world.admin;

  @Test
  void aLiveHolderSavesAndLetsGo() {
    Profile<Player> alice = game.load("alice");
    alice.update(it -> it.plus(1)).join();

    assertThat(admin.dryRun().unlock(id("alice"), false).join()).isEqualTo(Unlocked.RELEASED);
    assertThat(alice.state()).isNotEqualTo(Profile.State.ENDED);
    assertThat(admin.unlock(id("alice"), false).join()).isEqualTo(Unlocked.RELEASED);

    assertThat(game.saved("alice").coins()).isEqualTo(101);
    assertThat(admin.unlock(id("alice"), false).join()).isEqualTo(Unlocked.NOT_LOCKED);
    assertThat(admin.unlock(id("nobody"), true).join()).isEqualTo(Unlocked.NOT_FOUND);
  }

  @Test
  void aDeadHoldersLockIsTakenAndItsCommittedTradeKept() {
    world.crashInSale(Fault.CRASH_AFTER, "sale", "alice", "bob");

    assertThat(admin.unlock(id("bob"), false).join()).isEqualTo(Unlocked.TAKEN);

    assertThat(admin.show(id("bob")).join().orElseThrow().holder()).isEmpty();
    assertThat(game.saved("bob").items()).containsExactly("sword");
  }

  @Test
  void aHolderThatDoesNotAnswerKeepsItsLockUntilForced() {
    Profile<Player> alice = game.load("alice");
    Injection deaf = game.server().storage().every(Step.POLL).inject(Fault.THROTTLE);

    assertThatThrownBy(() -> admin.unlock(id("alice"), false).join())
        .hasCauseInstanceOf(ProfileLockedException.class);
    assertThat(world.items("server#", "request#")).isEmpty();
    alice.update(it -> it.plus(1)).join();
    alice.save().join();
    alice.update(it -> it.plus(1)).join();

    world.operator.machine().storage().next(Step.RELEASE).inject(Fault.DISCONNECT);
    assertThat(admin.unlock(id("alice"), true).join()).isEqualTo(Unlocked.TAKEN);
    deaf.lift();
    world.pass(Duration.ofSeconds(5));
    assertThat(alice.state()).isEqualTo(Profile.State.ENDED);
    assertThat(game.saved("alice").coins()).isEqualTo(101);
  }

  @Test
  void aLostReplyNeverForcesTheNextSession() {
    game.load("alice");
    Injection lost = world.operator.machine().storage().next(Step.RELEASE).inject(Fault.LOSE_REPLY);
    CompletableFuture<Unlocked> unlocking = admin.unlock(id("alice"), true);
    world.reach(lost);
    Profile<Player> next = world.start("other").load("alice");

    assertThat(unlocking.join()).isEqualTo(Unlocked.TAKEN);

    next.update(it -> it.plus(1)).join();
    next.release().join();
    assertThat(game.saved("alice").coins()).isEqualTo(101);
  }
}
