package dev.escrow.behaviour;

import static dev.escrow.testing.Step.ACQUIRE;
import static dev.escrow.testing.Step.BEAT;
import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.PREPARE;
import static dev.escrow.testing.Step.READ;
import static dev.escrow.testing.Step.SAVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each operation sends, and how many round trips it waits for. */
class CostTest extends TwoPlayers {
  private static final Duration TRIP = Duration.ofMillis(10);

  private void assertCosts(Runnable action, int roundTrips, Step... steps) {
    pass(1);
    a.storage().latency(TRIP);
    List<Call> calls = a.storage().record();
    assertThat(timed(action)).isEqualTo(TRIP.multipliedBy(roundTrips));
    pass(1);
    assertThat(calls).filteredOn(call -> !call.isInbox()).map(Call::step).containsExactly(steps);
  }

  @Test
  void aTradeWaitsForTwoRoundTrips() {
    assertCosts(() -> assertCommits(a.pay(alice, bob, "offer")), 2, PREPARE, PREPARE, DECIDE);
  }

  @Test
  void aTradeSettlesTheOneBeforeItForFree() {
    assertCommits(a.pay(alice, bob));
    assertCosts(() -> assertCommits(a.pay(alice, bob)), 2, PREPARE, PREPARE, DECIDE);
  }

  @Test
  void anUnchangedParticipantIsNotWritten() {
    given("carol", Player.NEW);
    Profile<Player> carol = a.load("carol");
    assertCosts(
        () -> assertCommits(a.escrow().atomic(alice, bob, carol).run(Game.payment(alice, bob, 1))),
        2,
        READ,
        PREPARE,
        PREPARE,
        DECIDE);
  }

  @Test
  void oneChangedProfileWithoutAnIdIsOnePlainWrite() {
    assertCommits(a.pay(alice, bob));
    assertCosts(
        () -> assertCommits(a.escrow().atomic(alice).run(tx -> tx.update(alice, p -> p.plus(1)))),
        1,
        SAVE);
  }

  @Test
  void aSaveWaitsForOneRoundTrip() {
    alice.update(p -> p.plus(1));
    assertCosts(() -> alice.save().join(), 1, SAVE);
  }

  @Test
  void aSaveOfNothingNewIsFree() {
    alice.update(p -> p.plus(1));
    alice.save().join();
    alice.update(p -> p);
    assertCosts(() -> alice.save().join(), 0);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 500_000})
  void aLoadWaitsForTwoRoundTrips(int size) {
    given("carol", Player.of(1, Player.noise(1, size)));
    assertCosts(() -> a.load("carol"), 2, READ, ACQUIRE);
  }

  @Test
  void idleProfilesCostNoWritesBeyondOneBeatASecond() {
    for (int i = 0; i < 50; i++) {
      given("p" + i, Player.NEW);
      a.load("p" + i);
    }
    assertCommits(a.pay(alice, bob));
    pass(1);
    List<Call> calls = a.storage().record();
    Injection beats = a.storage().every(BEAT).inject(Fault.NONE);
    pass(600);
    assertThat(calls).filteredOn(call -> call.step() != READ).isEmpty();
    assertThat(beats.hits()).isBetween(590L, 601L);
  }

  @Test
  void aSmallChangeToALargeProfileWritesUnderAKilobyte() {
    alice.update(p -> p.with(Player.noise(1, 128_000)));
    alice.save().join();
    List<Call> calls = a.storage().record();
    assertCommits(a.pay(alice, bob));
    assertThat(steps(calls)).containsExactly(PREPARE, PREPARE, DECIDE);
    assertThat(calls.subList(0, 2))
        .allSatisfy(call -> assertThat(call.item().orElseThrow().size()).isLessThan(1_024));
  }
}
