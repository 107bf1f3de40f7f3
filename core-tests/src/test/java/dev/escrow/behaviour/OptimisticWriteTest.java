package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.EscrowBuilder;
import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.SharedProfile;
import dev.escrow.admin.Admin;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Waiter;
import dev.escrow.storage.Condition;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How a stateless server's writes get along with other writers, and with an operator. */
class OptimisticWriteTest extends World {
  private static final String LARGE = Player.noise(1, 100_000);

  private final Game handler = startWith("handler", EscrowBuilder::stateless);
  private final Game other = startWith("other", EscrowBuilder::stateless);

  OptimisticWriteTest() {
    given("alice", Player.of(500));
    given("bob", Player.of(500));
    pass(20);
  }

  private static CompletableFuture<Player> earn(Game on, String key) {
    return on.shared(key).updateAndSave(player -> player.plus(1));
  }

  private CompletableFuture<Outcome> trade() {
    return handler.pay(handler.shared("alice"), handler.shared("bob"));
  }

  private CompletableFuture<Player> loot() {
    return handler.shared("alice").updateAndSave(player -> player.with(LARGE));
  }

  @Test
  void aTradeThatLosesARaceCommitsOnItsNextTryWithoutWaitingForItself() {
    Injection slow = handler.storage().next(Step.PREPARE).of("bob").inject(Fault.HOLD);
    CompletableFuture<Outcome> trade = trade();
    time.await(slow.firstHit());
    earn(other, "bob").join();
    slow.lift();

    assertThat(timed(() -> assertCommits(trade))).isLessThan(Duration.ofMillis(200));
    assertThat(List.of(stored("alice").coins(), stored("bob").coins())).containsExactly(470L, 531L);
  }

  @Test
  void aTradeWhoseDecisionIsALittleLateIsNotRuledOut() {
    Injection slow =
        handler.storage().next(Step.DECIDE).inject(Fault.delay(Duration.ofMillis(100)));
    CompletableFuture<Outcome> trade = trade();
    time.await(slow.firstHit());

    assertThat(earn(other, "bob").join().coins()).isEqualTo(531);
    assertCommits(trade);
  }

  @Test
  void aSlowPrepareCannotCommitOnAProfileThatHasChangedSinceItWasRead() {
    Held<Outcome> slow = holdAt(handler, Step.PREPARE, () -> handler.claimThePrize("alice"));
    pass(1);

    assertCommits(other.claimThePrize("bob"));

    assertThat(slow.finish().applied()).isFalse();
  }

  @Test
  void aBodyNeverSeesTheValueBeneathADraftThatWonAndWasPrunedMeanwhile() {
    assertCommits(other.pay(other.shared("alice"), other.shared("bob")));
    time.advance(Duration.ofDays(8));
    SharedProfile<Player> bob = handler.shared("bob");
    Held<Outcome> purchase =
        holdAt(
            handler,
            Step.READ_JOURNAL,
            () ->
                handler
                    .escrow()
                    .atomic(bob)
                    .run(
                        tx -> {
                          if (tx.get(bob).coins() < 530) {
                            tx.abort("too poor");
                          }
                          tx.update(bob, player -> player.plus(-530));
                        }));
    earn(other, "alice").join();
    earn(other, "bob").join();
    assertThat(operator(Duration.ZERO).prune(Admin.SHORTEST_RETENTION).join().transactions())
        .isOne();

    assertThat(purchase.finish()).isInstanceOf(Outcome.Committed.class);
    assertThat(stored("bob").coins()).isOne();
  }

  @Test
  void aWaiterHasItsTurnFirst() {
    Address alice = Address.profile(new ProfileId("players", "alice"));
    Waiter waiter = new Waiter(alice, "patient", "wait", 0, true);
    cluster.table().write(waiter.toItem(), Condition.ABSENT).join();

    assertThat(timed(() -> earn(handler, "alice").join())).isGreaterThan(Duration.ofMillis(400));
  }

  @Test
  void aHandlerKeepsItsLockForItsLeaseThoughItHasNoBeat() {
    Held<Player> first = holdAt(handler, Step.RELEASE, () -> earn(handler, "newcomer"));
    CompletableFuture<Player> second = earn(other, "newcomer");
    pass(1);

    assertThat(first.finish().coins()).isEqualTo(101);
    assertThat(second.join().coins()).isEqualTo(102);
  }

  @Test
  void aHeadWithNoDataIsLockedBeforeItIsWritten() {
    other.escrow().atomic(other.shared("newcomer")).run(tx -> tx.abort("not yet")).join();
    List<Call> calls = handler.storage().record();

    earn(handler, "newcomer").join();

    assertThat(steps(calls)).containsSubsequence(Step.ACQUIRE, Step.RELEASE);
  }

  @Test
  void aRepairSparesTheChunksOfAWriteThatIsOnItsWay() {
    Held<Player> loot = holdAt(handler, Step.RELEASE, this::loot);
    assertThat(items("chunk#")).isNotEmpty();

    operator(Duration.ZERO).repair(finding -> {}).join();
    loot.finish();

    assertThat(stored("alice")).isEqualTo(Player.of(500, LARGE));
  }

  @Test
  void aWriteWhoseOutcomeIsUnknownKeepsTheChunksThatTheHeadNames() {
    handler.storage().next(Step.RELEASE).inject(Fault.LOSE_REPLY);
    CompletableFuture<Player> loot = loot();
    pass(1);
    IntStream.range(0, 10).forEach(i -> earn(other, "alice").join());

    assertFails(loot, OutcomeUnknownException.class);
    pass(1);

    assertThat(stored("alice")).isEqualTo(Player.of(510, LARGE));
  }
}
