package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.EndReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction may rely on what it only reads. */
class ReadOnlyParticipantTest extends World {
  private final Game east = start("east");
  private final Game west = start("west");

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aTradeThatReliesOnAPassSoldElsewhereAborts(int rewarded) {
    given("alice", Player.of(100, "pass"));
    Profile<Player> alice = east.load("alice");
    List<Profile<Player>> others = List.of(east.load("bob"), east.load("carol"));
    east.server().pause();
    Profile<Player> moved = west.load("alice");
    moved.update(player -> player.without("pass"));
    moved.save().join();
    east.storage().every(Step.BEAT).inject(Fault.HOLD);
    east.server().resume();

    CompletableFuture<Outcome> trade =
        east.escrow()
            .atomic(alice, others.get(0), others.get(1))
            .run(
                tx -> {
                  assertThat(tx.get(alice).items()).contains("pass");
                  others.subList(0, rewarded).forEach(other -> tx.update(other, it -> it.plus(30)));
                });

    assertAborts(trade, AbortReason.LOCK_LOST);
    assertThat(alice.ended().join()).isEqualTo(EndReason.LOCK_LOST);
    assertThat(others).allSatisfy(other -> assertThat(other.get()).isEqualTo(Player.NEW));
    assertThat(stored("bob")).isEqualTo(Player.NEW);
  }

  @Test
  void soDoesOneWhoseSharedLockExpiredWhileItWaitedForAnother() {
    given("alice", Player.of(100, "pass"));
    SharedProfile<Player> alice = east.shared("alice");
    SharedProfile<Player> bob = east.shared("bob");
    Injection slow = east.storage().every(Step.ACQUIRE).of("bob").inject(Fault.HOLD_REPLY);
    CompletableFuture<Outcome> trade =
        east.escrow()
            .atomic(alice, bob)
            .run(tx -> tx.update(bob, it -> it.plus(30L * tx.get(alice).items().size())));
    time.await(slow.firstHit());

    west.shared("alice").updateAndSave(player -> player.without("pass")).join();
    slow.lift();

    assertAborts(trade, AbortReason.LOCK_LOST);
    assertThat(stored("bob")).isEqualTo(Player.NEW);
  }
}
