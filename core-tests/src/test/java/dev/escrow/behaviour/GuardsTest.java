package dev.escrow.behaviour;

import static dev.escrow.AbortReason.BUSY;
import static dev.escrow.AbortReason.DIFFERENT_ESCROW;
import static dev.escrow.AbortReason.INVALID_ID;
import static dev.escrow.AbortReason.PROFILE_INACTIVE;
import static dev.escrow.AbortReason.SAME_PROFILE;
import static dev.escrow.testing.Step.DECIDE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.TransactionBuilder;
import dev.escrow.testing.Call;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Transactions that are refused before their body runs. */
class GuardsTest extends TwoPlayers {
  private Outcome.Aborted assertRefused(TransactionBuilder transaction, AbortReason reason) {
    List<Call> calls = a.storage().record();
    AtomicBoolean ran = new AtomicBoolean();
    Outcome.Aborted aborted = assertAborts(transaction.run(tx -> ran.set(true)), reason);
    assertThat(ran).isFalse();
    assertThat(calls).isEmpty();
    return aborted;
  }

  @Test
  void aReleasedProfileIsInactive() {
    bob.release().join();
    assertThat(assertRefused(a.escrow().atomic(alice, bob), PROFILE_INACTIVE).profile())
        .contains(bob.id());
  }

  @Test
  void aClosedServerTakesNoTransaction() {
    a.escrow().close();
    assertRefused(a.escrow().atomic(alice, bob), PROFILE_INACTIVE);
    assertRefused(a.escrow().atomic(a.shared("bank")), PROFILE_INACTIVE);
  }

  @Test
  void nobodyTradesWithThemselves() {
    assertRefused(a.escrow().atomic(alice, alice), SAME_PROFILE);
    assertRefused(a.escrow().atomic(alice, bob, a.shared("alice")), SAME_PROFILE);
    assertRefused(a.escrow().atomic(a.shared("bank"), a.shared("bank")), SAME_PROFILE);
  }

  @Test
  void anotherServersProfileIsRefused() {
    Game b = start("b");
    assertRefused(a.escrow().atomic(alice, b.load("carol")), DIFFERENT_ESCROW);
    assertRefused(a.escrow().atomic(alice, b.shared("bank")), DIFFERENT_ESCROW);
  }

  @Test
  void anIdOrMemoMustBeShortValidText() {
    for (String id : List.of("", "x".repeat(257), "lone \uD800")) {
      assertRefused(a.escrow().atomic(alice, bob).id(id), INVALID_ID);
    }
    assertRefused(a.escrow().atomic(alice, bob).memo("x".repeat(257)), INVALID_ID);
    assertCommits(a.pay(alice, bob, "\uD83D\uDDE1".repeat(256)));
  }

  @Test
  void misuseThrows() {
    assertThatThrownBy(() -> a.escrow().atomic().run(tx -> {}))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> a.escrow().atomic(alice, null))
        .isInstanceOf(NullPointerException.class);
    assertThatThrownBy(() -> a.escrow().atomic(alice).run(null))
        .isInstanceOf(NullPointerException.class);
  }

  @Test
  void aTradeIsBusyOncePastItsWaitLimit() {
    var first = holdAt(a, DECIDE, () -> a.pay(alice, bob));
    for (Duration limit : List.of(Duration.ZERO, Duration.ofSeconds(2))) {
      var second = a.escrow().atomic(bob, alice).timings(t -> t.withWaitLimit(limit));
      assertThat(timed(() -> assertRefused(second, BUSY))).isEqualTo(limit);
    }
    first.finish();
    assertCommits(
        a.escrow()
            .atomic(bob, alice)
            .timings(t -> t.withWaitLimit(Duration.ZERO))
            .run(Game.payment(alice, bob, 1)));
    assertCoins(69, 131);
  }

  @Test
  void waitingTradesRunInTheOrderOfTheirCalls() {
    var trades =
        Stream.of("1", "2", "3", "4")
            .map(n -> a.escrow().atomic(alice, bob).run(tx -> tx.update(alice, p -> p.with(n))))
            .toList();
    trades.forEach(World::assertCommits);
    assertThat(alice.get().items()).containsExactly("1", "2", "3", "4");
  }
}
