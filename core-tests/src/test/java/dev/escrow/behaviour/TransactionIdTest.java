package dev.escrow.behaviour;

import static dev.escrow.AbortReason.DECLINED;
import static dev.escrow.AbortReason.ID_IN_USE;
import static dev.escrow.AbortReason.STORAGE_FAILED;
import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.PREPARE;
import static dev.escrow.testing.Step.READ_JOURNAL;
import static dev.escrow.testing.Step.VERIFY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An id commits at most once, anywhere and for ever. */
class TransactionIdTest extends TwoPlayers {
  @Test
  void aDoubleClickTradesOnce() {
    var first = a.pay(alice, bob, "offer");
    var second = a.pay(alice, bob, "offer");
    assertThat(first.join()).isEqualTo(new Outcome.Committed("offer"));
    assertThat(second.join()).isEqualTo(new Outcome.Duplicate("offer"));
    assertCoins(70, 130);
  }

  @Test
  void anIdIsRememberedOnAnotherServerAfterManyOtherTrades() {
    assertCommits(a.pay(alice, bob, "offer"));
    for (int i = 0; i < 100; i++) {
      assertCommits(i % 2 == 0 ? a.pay(alice, bob, "o" + i) : a.pay(bob, alice, "o" + i));
    }
    Game b = start("b");
    assertDuplicate(b.pay(b.load("bob"), b.load("alice"), "offer"));
    b.escrow().close();
    assertStoredCoins(70, 130);
  }

  @Test
  void aRetryThatDeclinesOrThrowsIsStillADuplicate() {
    assertCommits(a.pay(alice, bob, "offer"));
    assertDuplicate(a.escrow().atomic(alice, bob).id("offer").run(tx -> tx.abort("sold")));
    assertDuplicate(
        a.escrow()
            .atomic(alice, bob)
            .id("offer")
            .run(
                tx -> {
                  throw new IllegalStateException("no such item");
                }));
  }

  @Test
  void aSecondBuyerCannotUseTheId() {
    Profile<Player> carol = a.load("carol");
    assertCommits(a.pay(bob, alice, "offer"));
    assertThat(assertAborts(a.pay(carol, alice, "offer"), ID_IN_USE).message()).contains("key");
    assertThat(stored("carol")).isEqualTo(Player.NEW);
    assertCoins(130, 70);
  }

  @Test
  void twoServersRacingOneIdCommitOnce() {
    Game b = start("b");
    Profile<Player> carol = b.load("carol");
    Profile<Player> dave = b.load("dave");
    var slow = holdAt(a, DECIDE, () -> a.pay(alice, bob, "prize"));
    assertCommits(b.pay(carol, dave, "prize"));
    slow.finish();
    assertAborts(slow.result(), ID_IN_USE);
    assertCoins(100, 100);
  }

  @Test
  void aFailedAttemptDoesNotBurnItsId() {
    assertAborts(a.escrow().atomic(alice, bob).id("offer").run(tx -> tx.abort("later")), DECLINED);
    a.storage().next(PREPARE).of("bob").inject(Fault.DENY);
    assertAborts(a.pay(alice, bob, "offer"), STORAGE_FAILED);
    assertCommits(a.pay(alice, bob, "offer"));
    assertCoins(70, 130);
  }

  @Test
  void anIdThatChangedNothingIsUsedUp() {
    assertCommits(a.escrow().atomic(alice, bob).id("offer").run(tx -> {}));
    assertDuplicate(a.pay(alice, bob, "offer"));
    assertCoins(100, 100);
  }

  @Test
  void tradesWithoutAnIdAreDistinct() {
    assertThat(a.pay(alice, bob).join()).isNotEqualTo(a.pay(alice, bob).join());
    assertCoins(40, 160);
  }

  @Test
  void anOutcomeCanBeLookedUpWithoutWriting() {
    Game b = start("b");
    List<Call> calls = b.storage().record();
    var trade = holdAt(a, DECIDE, () -> a.pay(alice, bob, "offer"));
    assertThat(a.escrow().outcome("offer").join()).containsInstanceOf(Outcome.Pending.class);
    assertThat(b.escrow().outcome("offer").join()).isEmpty();
    assertThat(trade.finish().applied()).isTrue();
    assertThat(b.escrow().outcome("offer").join()).contains(new Outcome.Committed("offer"));
    assertThat(steps(calls)).isSubsetOf(READ_JOURNAL, VERIFY);
  }

  @Test
  void aReceiptIsDurableWhenAcknowledgedAndGrantedOnce() {
    assertCommits(alice.redeem("receipt", p -> p.plus(500)));
    a.server().kill();
    Game b = start("b");
    assertDuplicate(b.shared("alice").redeem("receipt", p -> p.plus(500)));
    assertDuplicate(b.load("alice").redeem("receipt", p -> p.plus(500)));
    assertStoredCoins(600, 100);
  }

  @Test
  void aReceiptReplayedOnAnotherAccountIsRefused() {
    assertCommits(alice.redeem("receipt", p -> p.plus(500)));
    assertAborts(bob.redeem("receipt", p -> p.plus(500)), ID_IN_USE);
    assertCoins(600, 100);
  }

  @Test
  void aReceiptWaitsForARunningTrade() {
    var trade = holdAt(a, DECIDE, () -> a.pay(alice, bob));
    var receipt = alice.redeem("receipt", p -> p.plus(500));
    pass(1);
    assertThat(receipt).isNotDone();
    trade.finish();
    assertCommits(receipt);
    assertCoins(570, 130);
  }

  @Test
  void aTradeCannotUseUpAReceiptsId() {
    assertCommits(a.escrow().atomic(alice).id("1001").run(tx -> {}));
    assertCommits(alice.redeem("1001", p -> p.plus(500)));
    assertCoins(600, 100);
  }

  @Test
  void anAutosaveLetsNoUpdateOvertakeACallThatWaitsForItsId() {
    Injection outage = a.storage().every(DECIDE).inject(Fault.THROTTLE);
    assertPending(a.escrow().atomic(bob).id("offer").run(tx -> {}));
    a.escrow()
        .atomic(alice)
        .id("offer")
        .timings(t -> t.withWaitLimit(Duration.ofMinutes(5)))
        .run(tx -> {});
    var later = alice.update(p -> p.plus(1));
    pass(60);
    assertThat(later).isNotDone();
    outage.lift();
    assertThat(later.join()).isEqualTo(Player.of(101));
  }

  @Test
  void aGeneratedIdIsPendingForAsLongAsItsCallIs() {
    Injection outage = a.storage().every(DECIDE).inject(Fault.THROTTLE);
    Outcome.Pending pending = assertPending(a.pay(alice, bob));
    assertThat(a.escrow().outcome(pending.id()).join()).containsInstanceOf(Outcome.Pending.class);
    outage.lift();
    assertCommits(pending.resolution());
    assertThat(a.escrow().outcome(pending.id()).join()).containsInstanceOf(Outcome.Committed.class);
  }
}
