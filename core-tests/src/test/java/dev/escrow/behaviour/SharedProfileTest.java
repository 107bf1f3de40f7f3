package dev.escrow.behaviour;

import static dev.escrow.AbortReason.LOCK_LOST;
import static dev.escrow.AbortReason.PROFILE_LOCKED;
import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.QUEUE;
import static dev.escrow.testing.Step.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.LockLostException;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Profiles that any server changes. */
class SharedProfileTest extends World {
  private final Game a = start("a");
  private final Game b = start("b");

  private static CompletableFuture<Player> deposit(Game game, long coins) {
    return game.shared("bank").updateAndSave(p -> p.plus(coins));
  }

  @Test
  void anUpdateIsDurableAndUnlockedWhenItCompletes() {
    assertThat(deposit(a, 10).join()).isEqualTo(Player.of(110));
    a.server().kill();
    assertNoLocks();
    assertThat(stored("bank")).isEqualTo(Player.of(110));
  }

  @Test
  void queuedUpdatesShareAWriteAndRunOnceEachInOrder() {
    List<Call> calls = a.storage().record();
    var deposits = IntStream.range(0, 100).mapToObj(i -> deposit(a, 1)).toList();
    assertThat(deposits)
        .map(d -> d.join().coins())
        .isSorted()
        .doesNotHaveDuplicates()
        .endsWith(200L);
    assertThat(steps(calls)).filteredOn(RELEASE::equals).hasSizeLessThanOrEqualTo(2);
  }

  @Test
  void aBadUpdateFailsAloneInItsBatch() {
    Game strict = start("strict", s -> s.validator("no debt", p -> p.coins() >= 0));
    var first = deposit(strict, 1);
    var invalid = deposit(strict, -500);
    var broken =
        strict
            .shared("bank")
            .updateAndSave(
                p -> {
                  throw new ArithmeticException("bug");
                });
    var last = deposit(strict, 2);
    assertFails(invalid, InvalidDataException.class);
    assertFails(broken, ArithmeticException.class);
    assertThat(List.of(first.join(), last.join())).containsExactly(Player.of(101), Player.of(103));
  }

  @Test
  void queuedUpdatesLandBeforeATransactionReads() {
    SharedProfile<Player> bank = a.shared("bank");
    deposit(a, 1);
    deposit(a, 2);
    assertThat(a.escrow().atomic(bank).call(tx -> tx.get(bank).coins()).join().value())
        .contains(103L);
  }

  @Test
  void aLostReplyCountsOnceThoughAnotherServerWritesBeforeTheResend() {
    Injection loss = a.storage().next(RELEASE).inject(Fault.LOSE_REPLY);
    var deposit = deposit(a, 10);
    time.await(loss.firstHit());
    assertThat(deposit(b, 1).join()).isEqualTo(Player.of(111));
    assertThat(deposit).isNotDone();
    assertThat(deposit.join()).isEqualTo(Player.of(110));
    assertThat(stored("bank")).isEqualTo(Player.of(111));
  }

  @Test
  void anUpdateWhoseRepliesAreAllLostIsNeverCalledFailed() {
    Injection outage = a.storage().every(RELEASE).inject(Fault.LOSE_REPLY);
    var deposit = deposit(a, 10);
    pass(120);
    assertThat(deposit).isNotDone();
    outage.lift();
    assertThat(deposit.join()).isEqualTo(Player.of(110));
  }

  @Test
  void anUpdateWhoseFateTheHeadNoLongerShowsIsCalledUnknown() {
    Injection loss = a.storage().next(RELEASE).inject(Fault.LOSE_REPLY);
    var deposit = deposit(a, 10);
    time.await(loss.firstHit());
    a.server().pause();
    b.load("bank");
    b.server().kill();
    start("c").load("bank");
    a.server().resume();
    assertFails(deposit, OutcomeUnknownException.class);
    assertThat(stored("bank")).isEqualTo(Player.of(110));
  }

  @Test
  void aLiveSessionIsRefusedAtOnceAndUndisturbed() {
    Profile<Player> live = b.load("bank");
    Profile<Player> alice = a.load("alice");
    Duration took =
        timed(
            () ->
                assertThat(assertFails(deposit(a, 1), ProfileLockedException.class).holder())
                    .isEqualTo(b.escrow().serverId()));
    assertThat(took).isLessThan(Duration.ofSeconds(3));
    assertFails(deposit(b, 1), ProfileLockedException.class);
    assertThat(assertAborts(a.pay(alice, a.shared("bank")), PROFILE_LOCKED).profile())
        .contains(live.id());
    assertThat(live.state()).isEqualTo(Profile.State.ACTIVE);
    assertThat(List.of(alice.get(), live.get())).containsOnly(Player.NEW);
  }

  @Test
  void aToolCannotWriteBackASwordThatWasGivenAway() {
    given("alice", Player.of(100, "sword"));
    Player seenByTool = b.view("alice").orElseThrow();
    Profile<Player> alice = a.load("alice");
    alice.update(p -> p.without("sword"));
    assertFails(
        b.shared("alice").updateAndSave(p -> seenByTool.plus(5)), ProfileLockedException.class);
    alice.release().join();
    assertThat(b.shared("alice").updateAndSave(p -> p.plus(5)).join()).isEqualTo(Player.of(105));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 10})
  void aStuckUpdateIsForcedAfterItsLockTtlAndToldSo(int seconds) {
    Duration ttl = Duration.ofSeconds(seconds);
    Injection stuck = a.storage().every(RELEASE).inject(Fault.HOLD);
    var slow = a.shared("bank").withTimings(t -> t.withLockTtl(ttl)).updateAndSave(p -> p.plus(10));
    time.await(stuck.firstHit());
    assertThat(timed(() -> deposit(b, 1).join())).isBetween(ttl, ttl.plusSeconds(1));
    stuck.lift();
    assertFails(slow, LockLostException.class);
    assertThat(stored("bank")).isEqualTo(Player.of(101));
  }

  @Test
  void anUndecidedTransactionIsRuledOutOnlyAfterItsTxTtl() {
    Duration ttl = Duration.ofSeconds(20);
    Profile<Player> alice = a.load("alice");
    SharedProfile<Player> bank = a.shared("bank");
    Injection stuck = a.storage().every(DECIDE).inject(Fault.HOLD);
    var trade =
        a.escrow()
            .atomic(alice, bank)
            .timings(t -> t.withTxTtl(ttl))
            .run(Game.payment(alice, bank, 30));
    time.await(stuck.firstHit());
    assertThat(timed(() -> deposit(b, 1).join())).isBetween(ttl, ttl.plusSeconds(1));
    stuck.lift();
    assertAborts(trade, LOCK_LOST);
    assertThat(List.of(alice.get(), stored("bank"))).containsExactly(Player.NEW, Player.of(101));
  }

  @Test
  void aDeadServersLockIsTakenWithoutWaitingForItsTtl() {
    a.storage().next(DECIDE).inject(Fault.CRASH_AFTER);
    a.pay(a.load("alice"), a.shared("bank"));
    time.await(a.server().killed());
    assertThat(timed(() -> deposit(b, 1).join())).isLessThan(Duration.ofMillis(7_500));
    assertThat(stored("bank")).isEqualTo(Player.of(131));
  }

  @Test
  void aTransactionGivesUpOnALockedProfileAtItsWaitLimitAndFreesTheRest() {
    var slow = holdAt(b, RELEASE, () -> deposit(b, 1));
    var trade =
        a.escrow()
            .atomic(a.shared("armoury"), a.shared("bank"))
            .timings(t -> t.withWaitLimit(Duration.ofSeconds(1)));
    assertAborts(trade.run(tx -> {}), PROFILE_LOCKED);
    slow.finish();
    pass(1);
    assertNoLocks();
  }

  @Test
  void aLoadWaitsForASharedUpdate() {
    var slow = holdAt(b, RELEASE, () -> deposit(b, 1));
    var load = a.players().load("bank");
    pass(2);
    slow.finish();
    assertThat(load.join().get()).isEqualTo(Player.of(101));
  }

  @Test
  void serversLockingInOppositeOrdersNeverWaitForATtl() {
    List<CompletableFuture<Outcome>> trades = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      trades.add(a.pay(a.shared("x"), a.shared("y")));
      trades.add(b.pay(b.shared("y"), b.shared("x")));
    }
    assertThat(timed(() -> trades.forEach(World::assertCommits)))
        .isLessThan(Duration.ofSeconds(10));
    assertThat(List.of(stored("x"), stored("y"))).containsOnly(Player.NEW);
  }

  @Test
  void sixHundredDepositsFromThreeServersAllCountOnce() {
    List<Game> games = List.of(a, b, start("c"));
    List<CompletableFuture<Player>> deposits = new ArrayList<>();
    for (int i = 0; i < 600; i++) {
      deposits.add(deposit(games.get(i % 3), 1));
      time.advance(Duration.ofMillis(3));
    }
    assertThat(deposits).map(CompletableFuture::join).doesNotHaveDuplicates();
    assertThat(stored("bank").coins()).isEqualTo(700);
  }

  @Test
  void aServerWithTenTimesTheLatencyDoesNotStarve() {
    Game far = start("far");
    far.storage().latency(Duration.ofMillis(60));
    AtomicLong nearDeposits = new AtomicLong();
    keepDepositing(a, nearDeposits);
    keepDepositing(b, nearDeposits);
    pass(1);
    for (int i = 0; i < 10; i++) {
      long before = nearDeposits.get();
      assertThat(timed(() -> deposit(far, 1).join())).isLessThan(Duration.ofSeconds(5));
      pass(1);
      assertThat(nearDeposits).hasValueGreaterThan(before);
    }
  }

  private static void keepDepositing(Game game, AtomicLong count) {
    deposit(game, 1)
        .thenRun(
            () -> {
              count.incrementAndGet();
              keepDepositing(game, count);
            });
  }

  @Test
  void aWaiterThatDiesDoesNotBlockTheLine() {
    Injection slow = a.storage().every(RELEASE).inject(Fault.HOLD);
    deposit(a, 1);
    time.await(slow.firstHit());
    b.storage().next(QUEUE).inject(Fault.CRASH_AFTER);
    deposit(b, 1_000);
    time.await(b.server().killed());
    slow.lift();
    // The first of these may tie with the dead waiter and pass it; the second must clear it away.
    for (int i = 0; i < 2; i++) {
      assertThat(timed(() -> deposit(a, 1).join())).isLessThan(Duration.ofSeconds(3));
    }
    assertThat(stored("bank").coins()).isEqualTo(103);
    pass(1);
    assertThat(items("head#wait#")).isEmpty();
  }

  @Test
  void onlyATransactionThatCommitsReplacesTheOwners() {
    given("guild", Player.of(500));
    SharedProfile<Player> sold = a.shared("guild").withOwners(Set.of("buyer"));
    Supplier<Set<String>> owners =
        () -> {
          pass(1);
          return a.players().view("guild").join().orElseThrow().owners();
        };

    assertAborts(a.escrow().atomic(sold).run(tx -> tx.abort("too poor")), AbortReason.DECLINED);
    assertThat(owners.get()).containsExactly("guild");

    a.storage().next(Step.DECIDE).inject(Fault.DENY);
    assertAborts(a.pay(a.shared("buyer"), sold), AbortReason.STORAGE_FAILED);
    assertThat(owners.get()).containsExactly("guild");

    assertCommits(a.escrow().atomic(sold).run(tx -> {}));
    assertThat(owners.get()).containsExactly("buyer");
  }

  @Test
  void ownersAloneAreEnoughToCreateAProfile() {
    a.shared("guild").withOwners(Set.of("founder")).updateAndSave(p -> p).join();
    assertThat(a.players().view("guild").join())
        .hasValueSatisfying(view -> assertThat(view.owners()).containsExactly("founder"));
  }
}
