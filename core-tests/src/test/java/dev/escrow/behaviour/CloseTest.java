package dev.escrow.behaviour;

import static dev.escrow.testing.Step.ACQUIRE;
import static dev.escrow.testing.Step.BEAT;
import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.RELEASE;
import static dev.escrow.testing.Step.SAVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.error.UnsavedProfilesException;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Closing a server. */
class CloseTest extends TwoPlayers {
  private List<Profile<Player>> hundredChanged() {
    List<Profile<Player>> all = IntStream.range(0, 100).mapToObj(i -> a.load("p" + i)).toList();
    all.forEach(profile -> profile.update(p -> p.plus(1)));
    return all;
  }

  @Test
  void savesAndUnlocksEverythingInParallel() {
    List<Profile<Player>> all = hundredChanged();
    a.storage().latency(Duration.ofMillis(100));
    assertThat(timed(a.escrow()::close)).isLessThan(Duration.ofSeconds(1));
    assertThat(items("beat")).isEmpty();
    assertNoLocks();
    assertThat(all)
        .allSatisfy(
            profile -> {
              assertThat(stored(profile.key()).coins()).isEqualTo(101);
              assertThat(profile.ended().join()).isEqualTo(EndReason.SERVER_CLOSED);
            });
  }

  @Test
  void aClosedServerRefusesWorkAndFallsSilent() {
    a.escrow().close();
    Injection anyCall = a.storage().every().inject(Fault.NONE);
    a.escrow().close();
    assertFails(a.players().load("carol"), ProfileInactiveException.class);
    assertFails(a.shared("bank").updateAndSave(p -> p.plus(1)), ProfileInactiveException.class);
    assertThat(a.escrow().health().healthy()).isFalse();
    pass(120);
    assertThat(anyCall.hits()).isZero();
  }

  @Test
  void anOldAutosaveThatArrivesAfterwardsChangesNothing() {
    alice.update(p -> p.plus(1));
    Injection stall = a.storage().next(SAVE).inject(Fault.HOLD);
    time.await(stall.firstHit());
    alice.update(p -> p.plus(1));
    a.escrow().close();
    stall.lift();
    pass(1);
    assertStoredCoins(102, 100);
    assertNoLocks();
  }

  @Test
  void waitsForAReleaseALoadATradeAndASharedUpdateInFlight() {
    Profile<Player> carol = a.load("carol");
    carol.update(p -> p.plus(1));
    var deposit = holdAt(a, RELEASE, () -> a.shared("bank").updateAndSave(p -> p.plus(1)));
    var release = holdAt(a, RELEASE, carol::release);
    var load = holdAt(a, ACQUIRE, () -> a.players().load("dave"));
    var trade = holdAt(a, DECIDE, () -> a.pay(alice, bob));

    var closed = a.escrow().closeAsync();
    for (Held<?> work : List.of(trade, release, deposit, load)) {
      pass(1);
      assertThat(closed).isNotDone();
      work.hold().lift();
    }
    closed.join();

    assertCommits(trade.result());
    assertThat(deposit.result().join()).isEqualTo(Player.of(101));
    assertFails(load.result(), ProfileInactiveException.class);
    assertNoLocks();
    assertStoredCoins(70, 130);
    assertThat(stored("carol").coins()).isEqualTo(101);
  }

  @Test
  void oneProfileThatCannotBeSavedIsReportedAndHarmsNoOther() {
    List<Profile<Player>> all = hundredChanged();
    Profile<Player> stuck = all.get(17);
    a.storage().every(SAVE, RELEASE).of(stuck.key()).inject(Fault.LOSE_REQUEST);
    Injection beats = a.storage().every(BEAT).inject(Fault.NONE);
    pass(60);
    assertThat(beats.hits()).isGreaterThanOrEqualTo(59);
    assertThat(all).filteredOn(p -> stored(p.key()).coins() == 100).containsExactly(stuck);

    assertThatThrownBy(a.escrow()::close)
        .isInstanceOfSatisfying(
            UnsavedProfilesException.class,
            e -> assertThat(e.unsaved()).containsOnlyKeys(stuck.id()));
  }

  @Test
  void givesUpAtItsDeadlineAndEndsEveryFuture() {
    alice.update(p -> p.plus(1));
    a.storage().every().inject(Fault.LOSE_REQUEST);
    Duration budget = Duration.ofMinutes(1);
    var trade =
        a.escrow()
            .atomic(bob, a.shared("bank"))
            .timings(t -> t.withRequestTimeout(budget))
            .run(tx -> {});
    List<CompletableFuture<?>> work =
        List.of(
            trade,
            alice.save(),
            a.players().load("carol"),
            a.players().view("dave"),
            a.shared("till").updateAndSave(p -> p),
            alice.ended(),
            bob.ended());
    Duration took =
        timed(
            () ->
                assertThat(
                        assertFails(a.escrow().closeAsync(), UnsavedProfilesException.class)
                            .unsaved())
                    .containsKey(alice.id()));
    assertThat(took).isLessThanOrEqualTo(Duration.ofSeconds(25));
    pass(1);
    assertThat(work).allMatch(CompletableFuture::isDone);
  }

  @Test
  void ridesOutAShortOutage() {
    alice.update(p -> p.plus(1));
    Injection outage = a.storage().every().inject(Fault.THROTTLE);
    time.schedule(Duration.ofSeconds(15), outage::lift);
    a.escrow().close();
    assertStoredCoins(101, 100);
    assertNoLocks();
  }

  @Test
  void waitsForALongLineOfListenersWhileItMoves() {
    Queue<Runnable> gameTasks = new ArrayDeque<>();
    Game busy =
        Game.on(
            cluster.start("busy", server -> server.callbackExecutor(gameTasks::add)),
            store -> store.onClosing((profile, why) -> profile.update(p -> p.plus(1))));
    List<Profile<Player>> all = IntStream.range(0, 50).mapToObj(i -> busy.load("p" + i)).toList();
    var closed = busy.escrow().closeAsync();
    for (pass(1); !gameTasks.isEmpty(); time.advance(Duration.ofMillis(100))) {
      gameTasks.remove().run();
    }
    closed.join();
    assertThat(all).allMatch(profile -> stored(profile.key()).coins() == 101);
  }
}
