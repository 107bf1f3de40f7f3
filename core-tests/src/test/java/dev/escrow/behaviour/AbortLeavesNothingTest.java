package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.SharedProfile;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction that does not commit creates no profile, and changes no owner. */
class AbortLeavesNothingTest extends World {
  private final Game east = start("east");
  private final Game west = start("west");

  private Set<String> ownersOf(String key) {
    return west.players().view(key).join().orElseThrow().owners();
  }

  @Test
  void aReplayedIdStoresNoTemplateUnderAKeyThatWasNeverSaved() {
    assertCommits(east.pay(east.shared("alice"), east.shared("bob"), "offer"));

    assertAborts(
        east.pay(east.shared("alice"), east.shared("nobody"), "offer"), AbortReason.ID_IN_USE);
    pass(1);

    assertThat(west.view("nobody")).isEmpty();
    assertThat(west.players().keys().join().keys()).containsExactlyInAnyOrder("alice", "bob");
    assertThat(head("nobody").fields()).doesNotContainKeys("data", "pending", "lock");
  }

  @Test
  void aCrashBeforeTheDecisionCreatesNeitherProfile() {
    east.storage().next(Step.DECIDE).inject(Fault.CRASH_BEFORE);
    east.pay(east.shared("alice"), east.load("bob"));
    time.await(east.server().killed());

    assertThat(west.view("alice")).isEmpty();
    assertThat(west.view("bob")).isEmpty();
    assertThat(west.players().keys().join().keys()).isEmpty();
  }

  @Test
  void aCrashAfterTheDecisionCreatesBoth() {
    east.storage().next(Step.DECIDE).inject(Fault.CRASH_AFTER);
    east.pay(east.shared("alice"), east.load("bob"));
    time.await(east.server().killed());

    assertThat(west.players().keys().join().keys()).containsExactlyInAnyOrder("alice", "bob");
    assertThat(ownersOf("alice")).containsExactly("alice");
    assertThat(west.view("alice")).contains(Player.of(70));
    assertThat(west.load("bob").get()).isEqualTo(Player.of(130));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ownersChangeExactlyIfTheTradeCommits(boolean commits) {
    given("guild", Player.of(500));
    east.storage().next(Step.DECIDE).inject(commits ? Fault.CRASH_AFTER : Fault.CRASH_BEFORE);
    east.pay(east.shared("alice"), east.shared("guild").withOwners(Set.of("mallory")));
    time.await(east.server().killed());

    assertThat(ownersOf("guild")).containsExactly(commits ? "mallory" : "guild");
    assertThat(west.load("guild").owners()).containsExactly(commits ? "mallory" : "guild");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void soDoTheOwnersOfAParticipantWhoseValueStaysTheSame(boolean commits) {
    given("guild", Player.of(500));
    SharedProfile<Player> alice = east.shared("alice");
    east.storage().next(Step.DECIDE).inject(commits ? Fault.CRASH_AFTER : Fault.CRASH_BEFORE);
    east.escrow()
        .atomic(alice, east.shared("guild").withOwners(Set.of()))
        .run(tx -> tx.update(alice, player -> player.plus(-5)));
    time.await(east.server().killed());

    assertThat(ownersOf("guild")).isEqualTo(commits ? Set.of() : Set.of("guild"));
    assertThat(stored("alice").coins()).isEqualTo(commits ? 95 : 100);
  }

  @Test
  void aRefusedUpdateChangesNoOwner() {
    given("guild", Player.of(500));

    assertFails(
        east.shared("guild")
            .withOwners(Set.of("mallory"))
            .updateAndSave(
                player -> {
                  throw new ArithmeticException();
                }),
        ArithmeticException.class);
    pass(1);

    assertThat(ownersOf("guild")).containsExactly("guild");
  }
}
