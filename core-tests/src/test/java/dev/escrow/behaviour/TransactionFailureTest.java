package dev.escrow.behaviour;

import static dev.escrow.AbortReason.LOCK_LOST;
import static dev.escrow.AbortReason.PROFILE_INACTIVE;
import static dev.escrow.AbortReason.STORAGE_FAILED;
import static dev.escrow.testing.Step.ACQUIRE;
import static dev.escrow.testing.Step.BEAT;
import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.POLL;
import static dev.escrow.testing.Step.PREPARE;
import static dev.escrow.testing.Step.READ_JOURNAL;
import static dev.escrow.testing.Step.RELEASE;
import static dev.escrow.testing.Step.RULE_OUT;
import static dev.escrow.testing.Step.SAVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.EndReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a trade's caller is told when storage or a lock fails, and that it is true. */
class TransactionFailureTest extends TwoPlayers {
  @ParameterizedTest
  @ValueSource(strings = {"alice", "bob"})
  void aFailedPrepareAbortsAndNamesItsParticipant(String key) {
    Injection outage = a.storage().every(PREPARE).of(key).inject(Fault.LOSE_REPLY);
    List<Call> calls = a.storage().record();
    Outcome.Aborted aborted = assertAborts(a.pay(alice, bob), STORAGE_FAILED);
    assertThat(aborted.profile().orElseThrow().key()).isEqualTo(key);
    assertThat(aborted.cause()).isPresent();
    assertThat(steps(calls)).doesNotContain(DECIDE);
    assertCoins(100, 100);

    outage.lift();
    assertCommits(a.pay(alice, bob));
    assertCoins(70, 130);
  }

  @Test
  void aCallSetsItsOwnRetryBudget() {
    Injection throttle = a.storage().every(PREPARE).of("bob").inject(Fault.THROTTLE);
    var trade = a.escrow().atomic(alice, bob).timings(t -> t.withRetries(2, Duration.ofMillis(1)));
    assertAborts(trade.run(Game.payment(alice, bob, 30)), STORAGE_FAILED);
    assertThat(throttle.hits()).isEqualTo(2);
  }

  @Test
  void aLostLockAbortsAndNamesItsParticipant() {
    a.storage().every(BEAT, POLL).inject(Fault.LOSE_REQUEST);
    start("b").load("bob");
    assertThat(assertAborts(a.pay(alice, bob), LOCK_LOST).profile()).contains(bob.id());
    assertThat(bob.ended().join()).isEqualTo(EndReason.LOCK_LOST);
    assertCoins(100, 100);
  }

  @Test
  void aCommitThatLandsLateIsNeverReportedAborted() {
    Injection hold = a.storage().every(DECIDE, RULE_OUT).inject(Fault.HOLD);
    Outcome.Pending pending = assertPending(a.pay(alice, bob, "offer"));
    pass(120);
    assertThat(pending.resolution()).isNotDone();
    hold.lift();
    assertCommits(pending.resolution());
    assertCoins(70, 130);
  }

  @Test
  void aCommitThatLandsAfterRecoveryRuledItOutChangesNothing() {
    var trade = holdAt(a, DECIDE, () -> a.pay(alice, bob, "offer"));
    a.server().pause();
    assertThat(start("b").load("alice").get()).isEqualTo(Player.NEW);
    trade.hold().lift();
    pass(1);
    a.server().resume();
    assertAborts(trade.result(), LOCK_LOST);
    assertThat(start("c").load("bob").get()).isEqualTo(Player.NEW);
    assertCoins(100, 100);
  }

  @Test
  void aCommitThatBeatRecoveryIsReportedThoughTheLockIsGone() {
    Injection hold = a.storage().next(DECIDE).inject(Fault.HOLD_REPLY);
    var trade = a.pay(alice, bob);
    time.await(hold.firstHit());
    a.server().pause();
    assertThat(start("b").load("alice").get()).isEqualTo(Player.of(70));
    a.server().resume();
    assertCommits(trade);
    assertStoredCoins(70, 130);
  }

  @Test
  void aDenialOfAResentCommitIsNoAnswer() {
    a.storage().next(DECIDE).inject(Fault.LOSE_REPLY);
    Injection denial = a.storage().every(DECIDE).inject(Fault.DENY);
    Outcome.Pending pending = assertPending(a.pay(alice, bob));
    denial.lift();
    assertCommits(pending.resolution());
    assertCoins(70, 130);
  }

  @Test
  void blockedProfilesRefuseSavesAndTradesThenUnblockInPlace() {
    Injection outage = a.storage().every(DECIDE).inject(Fault.LOSE_REPLY);
    var trade = a.pay(alice, bob);
    time.await(outage.firstHit());
    var queued = alice.update(p -> p.plus(1));
    Outcome.Pending pending = assertPending(trade);

    assertThat(List.of(alice.state(), bob.state())).containsOnly(Profile.State.BLOCKED);
    Duration refusals =
        timed(
            () -> {
              assertFails(bob.save(), ProfileInactiveException.class);
              assertAborts(a.pay(alice, bob), PROFILE_INACTIVE);
            });
    assertThat(refusals).isZero();

    outage.lift();
    assertCommits(pending.resolution());
    assertThat(List.of(alice.state(), bob.state())).containsOnly(Profile.State.ACTIVE);
    assertCommits(a.pay(alice, bob));
    assertThat(queued.join().coins()).isEqualTo(71);
    assertCoins(41, 160);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBlockedProfilesReleaseLeavesTheDecisionToItsNextLoad(boolean landed) {
    Injection outage =
        a.storage().every(DECIDE).inject(landed ? Fault.LOSE_REPLY : Fault.LOSE_REQUEST);
    Outcome.Pending pending = assertPending(a.pay(alice, bob));
    alice.release().join();
    assertThat(head("alice").fields()).containsKey("pending").doesNotContainKey("lock");
    assertThat(start("b").load("alice").get().coins()).isEqualTo(landed ? 70 : 100);

    outage.lift();
    assertThat(pending.resolution().join().applied()).isEqualTo(landed);
    assertThat(bob.get().coins()).isEqualTo(landed ? 130 : 100);
    assertThat(bob.state()).isEqualTo(Profile.State.ACTIVE);
  }

  @Test
  void aPendingPlainWriteAgreesWithTheReleaseThatOvertakesIt() {
    alice.update(p -> p.plus(1));
    Injection outage = a.storage().every(SAVE).inject(Fault.LOSE_REQUEST);
    Outcome.Pending pending =
        assertPending(a.escrow().atomic(alice).run(tx -> tx.update(alice, p -> p.plus(5))));
    alice.release().join();
    outage.lift();
    assertStoredCoins(pending.resolution().join().applied() ? 106 : 101, 100);
  }

  @Test
  void aDeniedPlainWriteIsNeverResent() {
    a.storage().next(SAVE).inject(Fault.DENY);
    assertAborts(
        a.escrow().atomic(alice).run(tx -> tx.update(alice, p -> p.plus(5))), STORAGE_FAILED);
    a.escrow().close();
    assertCoins(100, 100);
  }

  @Test
  void aRetryOfAPendingTradeWaitsForIt() {
    Injection outage = a.storage().every(DECIDE).inject(Fault.LOSE_REQUEST);
    assertPending(a.pay(alice, bob, "offer"));
    var retry = a.pay(alice, bob, "offer");
    pass(1);
    assertThat(retry).isNotDone();
    outage.lift();
    assertDuplicate(retry);
    assertCoins(70, 130);
  }

  @Test
  void closingWithAPendingTradeSaysThatItsOutcomeIsUnknown() {
    a.storage().every(DECIDE).inject(Fault.LOSE_REPLY);
    Outcome.Pending pending = assertPending(a.pay(alice, bob));
    a.escrow().close();
    assertFails(pending.resolution(), OutcomeUnknownException.class);
    assertNoLocks();
    assertStoredCoins(70, 130);
  }

  @Test
  void aProfileThatCannotSettleHoldsNobodyUp() {
    assertCommits(a.pay(alice, bob));
    a.storage().every(SAVE, RELEASE).of("alice").inject(Fault.DENY);
    assertFails(alice.release(), StorageFailedException.class);
    bob.update(p -> p.plus(1)).join();
    bob.release().join();
    a.server().kill();
    assertThat(start("b").load("alice").get()).isEqualTo(Player.of(70));
    assertStoredCoins(70, 131);
  }

  @Test
  void aServerThatDiesDuringRecoveryChangesNothing() {
    a.storage().next(DECIDE).inject(Fault.CRASH_AFTER);
    a.pay(alice, bob);
    time.await(a.server().killed());
    for (Step step : List.of(ACQUIRE, RULE_OUT)) {
      Game rescuer = start("rescuer");
      rescuer.storage().next(step).inject(Fault.CRASH_AFTER);
      rescuer.players().load("alice");
      time.await(rescuer.server().killed());
    }
    assertThat(start("b").load("alice").get()).isEqualTo(Player.of(70));
    assertStoredCoins(70, 130);
  }

  @Test
  void aLoadThatCannotReachTheJournalNeverGuesses() {
    a.storage().next(DECIDE).inject(Fault.CRASH_AFTER);
    a.pay(alice, bob);
    Game b = start("b");
    Injection outage = b.storage().every(RULE_OUT, READ_JOURNAL).inject(Fault.DENY);
    assertFails(b.players().load("alice"), StorageFailedException.class);
    outage.lift();
    assertThat(b.load("alice").get()).isEqualTo(Player.of(70));
  }

  @Test
  void aPlainWriteWhoseRepliesAreLostIsPendingNotAborted() {
    Injection outage = a.storage().every(SAVE).inject(Fault.LOSE_REPLY);
    Outcome.Pending pending =
        assertPending(a.escrow().atomic(alice).run(tx -> tx.update(alice, p -> p.plus(5))));
    outage.lift();
    assertCommits(pending.resolution());
    assertCoins(105, 100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPlainWriteIsReportedTrulyAfterATakeover(boolean landed) {
    Injection fault = a.storage().next(SAVE).inject(landed ? Fault.LOSE_REPLY : Fault.LOSE_REQUEST);
    var outcome = a.escrow().atomic(alice).run(tx -> tx.update(alice, p -> p.plus(5)));
    time.await(fault.firstHit());
    a.server().pause();
    assertThat(start("b").load("alice").get().coins()).isEqualTo(landed ? 105 : 100);
    a.server().resume();
    assertThat(outcome.join())
        .isInstanceOf(landed ? Outcome.Committed.class : Outcome.Aborted.class);
  }
}
