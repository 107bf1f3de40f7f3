package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.EndReason;
import dev.escrow.EscrowBuilder;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.StoreBuilder;
import dev.escrow.error.LockLostException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Transactions with a player who is online on another server. */
class LoanTest extends World {
  private final List<Long> heard = new ArrayList<>();
  private final Game east = start("east", this::lending);
  private final Game west = start("west", this::lending);
  private final Profile<Player> alice = east.load("alice");
  private final Profile<Player> bob = west.load("bob");

  private void lending(StoreBuilder<Player> store) {
    Game.acceptPayments(
        store
            .allowRemoteTransactions()
            .onChanged(
                (profile, value) -> {
                  if (profile.key().equals("bob")) {
                    heard.add(value.coins());
                  }
                }));
  }

  @Test
  void aTradeReachesHerWithHerUnsavedUpdatesAndSheKeepsPlaying() {
    bob.update(player -> player.with("gem"));

    Duration took = timed(() -> assertCommits(east.pay(alice, east.existing("bob"), "offer")));
    pass(1);

    assertThat(took).isLessThan(Duration.ofMillis(1_500));
    assertThat(bob.get()).isEqualTo(Player.of(130, "gem"));
    assertThat(heard).endsWith(130L);
    bob.update(player -> player.plus(1));
    bob.release().join();
    assertThat(stored("bob").coins()).isEqualTo(131);
  }

  @Test
  void bothPlayersPressingAcceptWaitForNoTimeout() {
    Duration took =
        timed(
            () ->
                List.of(
                        east.pay(alice, east.shared("bob"), "offer"),
                        west.pay(west.shared("alice"), bob, "offer"))
                    .forEach(trade -> assertThat(trade.join().applied()).isTrue()));
    pass(1);

    assertThat(took).isLessThan(Duration.ofSeconds(2));
    assertThat(List.of(alice.get().coins(), bob.get().coins())).containsExactly(70L, 130L);
  }

  @Test
  void aStatelessServerBorrowsToo() {
    Game handler = startWith("handler", EscrowBuilder::stateless);

    assertCommits(handler.shared("bob").redeem("receipt", player -> player.plus(500)));
    assertCommits(handler.pay(handler.shared("alice"), handler.shared("bob")));
    pass(1);

    assertThat(List.of(alice.get().coins(), bob.get().coins())).containsExactly(70L, 630L);
  }

  @Test
  void aSessionOnTheSameServerJoinsDirectly() {
    List<Call> calls = west.storage().record();

    assertThat(west.shared("bob").updateAndSave(player -> player.plus(1)).join().coins())
        .isEqualTo(101);

    assertThat(calls).filteredOn(Call::isWrite).extracting(Call::step).containsExactly(Step.SAVE);
    assertThat(bob.get().coins()).isEqualTo(101);
  }

  @ParameterizedTest
  @CsvSource({
    "ACQUIRE, CRASH_BEFORE, 101",
    "PREPARE, CRASH_AFTER, 101",
    "DECIDE, CRASH_BEFORE, 101",
    "DECIDE, CRASH_AFTER, 131"
  })
  void theSessionOutlivesABorrowerThatDies(Step step, Fault.Kind crash, long coins) {
    east.storage().next(step).inject(new Fault(crash, Duration.ZERO));
    east.pay(alice, east.shared("bob"));
    time.await(east.server().killed());

    assertThat(
            timed(
                () ->
                    assertThat(bob.update(player -> player.plus(1)).join().coins())
                        .isEqualTo(coins)))
        .isLessThan(Duration.ofSeconds(4));
    bob.release().join();
    assertThat(stored("bob").coins()).isEqualTo(coins);
  }

  @Test
  void aCommitThatLandsAsTheSessionTakesItsProfileBackIsKept() {
    Injection commit = east.storage().every(Step.SAVE).of("bob").inject(Fault.HOLD);
    Injection takeBack = west.storage().every(Step.ACQUIRE).inject(Fault.HOLD);
    CompletableFuture<Player> update = east.shared("bob").updateAndSave(player -> player.plus(1));
    time.await(takeBack.firstHit());

    commit.lift();
    assertThat(update.join().coins()).isEqualTo(101);
    takeBack.lift();
    pass(1);

    assertThat(bob.get().coins()).isEqualTo(101);
  }

  @Test
  void aCommitThatComesAfterTheSessionTookItsProfileBackIsReportedAsFailed() {
    Injection commit = east.storage().every(Step.SAVE).of("bob").inject(Fault.HOLD);
    CompletableFuture<Player> update = east.shared("bob").updateAndSave(player -> player.plus(1));
    pass(5);

    commit.lift();

    assertFails(update, LockLostException.class);
    assertThat(bob.get().coins()).isEqualTo(100);
  }

  @Test
  void aBorrowerThatHasComeGetsLongerThanOneThatHasNot() {
    east.storage().next(Step.PREPARE).of("alice").inject(Fault.delay(Duration.ofMillis(1_800)));

    assertCommits(east.pay(alice, east.shared("bob")));
  }

  @Test
  void aLoadElsewhereDuringALoanIsStillAHandOff() {
    Held<Outcome> trade = holdAt(east, Step.DECIDE, () -> east.pay(alice, east.shared("bob")));
    bob.update(player -> player.with("gem"));
    CompletableFuture<Profile<Player>> moved = start("north").players().load("bob");
    pass(1);

    assertThat(trade.finish()).isInstanceOf(Outcome.Committed.class);

    assertThat(moved.join().get()).isEqualTo(Player.of(130, "gem"));
    assertThat(bob.ended().join()).isEqualTo(EndReason.HANDED_OFF);
  }

  @Test
  void aBorrowerThatWouldMigrateOrDeleteTheProfileIsRefused() {
    Game newer = start("newer", store -> store.migration("cents", json -> json.put("coins", 0)));
    SharedProfile<Player> remote = east.shared("bob");

    assertFails(newer.shared("bob").updateAndSave(player -> player), ProfileLockedException.class);
    assertAborts(
        east.escrow().atomic(remote).run(tx -> tx.delete(remote)), AbortReason.PROFILE_LOCKED);
    pass(1);

    assertThat(bob.state()).isEqualTo(Profile.State.ACTIVE);
    assertThat(stored("bob")).isEqualTo(Player.NEW);
  }

  @Test
  void aStoreThatHasNotOptedInIsNotBorrowed() {
    start("north").load("carol");

    assertAborts(east.pay(alice, east.shared("carol")), AbortReason.PROFILE_LOCKED);
  }
}
