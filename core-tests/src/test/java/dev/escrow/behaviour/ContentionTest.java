package dev.escrow.behaviour;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many transactions that want the same shared profiles, or many of them. */
class ContentionTest extends World {
  private final Game a = start("a");
  private final Game b = start("b");

  @Test
  void closingAbortsTheTradesThatWaitForABankAndSavesTheirPlayers() {
    List<Profile<Player>> players = keys(50).stream().map(a::load).toList();
    Held<Outcome> stuck = holdTheBank();
    List<CompletableFuture<Outcome>> trades = new ArrayList<>();
    for (Profile<Player> player : players) {
      trades.add(a.pay(player, a.shared("bank")));
      player.update(p -> p.plus(1));
    }

    assertThat(timed(a.escrow()::close)).isLessThan(ofSeconds(4));

    trades.forEach(trade -> assertAborts(trade, AbortReason.PROFILE_INACTIVE));
    assertThat(keys(50)).allMatch(key -> stored(key).coins() == 101);
    assertThat(stuck.finish().applied()).isTrue();
    pass(1);
    assertNoLocks();
  }

  @Test
  void aHandOffAbortsATradeThatWaitsAndFreesItsOtherPlayer() {
    Profile<Player> alice = a.load("alice");
    Profile<Player> bob = a.load("bob");
    holdTheBank();
    var trade = a.escrow().atomic(alice, bob, a.shared("bank")).run(Game.payment(alice, bob, 30));
    alice.update(p -> p.plus(1));
    var bobsUpdate = bob.update(p -> p.plus(2));

    assertThat(timed(() -> assertThat(b.load("alice").get().coins()).isEqualTo(101)))
        .isLessThan(ofSeconds(4));

    assertAborts(trade, AbortReason.PROFILE_INACTIVE);
    assertThat(bobsUpdate.join().coins()).isEqualTo(102);
    assertThat(bob.state()).isEqualTo(Profile.State.ACTIVE);
  }

  @Test
  void aReleaseWaitsForATradeThatHasBegunToWriteHoweverLong() {
    Profile<Player> alice = a.load("alice");
    Held<Outcome> trade = holdAt(a, Step.PREPARE, () -> a.pay(alice, a.shared("bank")));
    var released = alice.release();
    pass(4);

    assertThat(trade.finish()).isInstanceOf(Outcome.Committed.class);
    released.join();
    assertThat(stored("alice").coins()).isEqualTo(70);
  }

  @Test
  void waitingTradesShareALockWhichEndsWithTheLast() {
    List<Profile<Player>> players = keys(5).stream().map(a::load).toList();
    pass(1);
    List<Call> calls = a.storage().record();

    players.stream()
        .map(player -> a.pay(player, a.shared("bank")))
        .toList()
        .forEach(World::assertCommits);
    time.advance(ofMillis(20));

    assertThat(steps(calls)).containsOnlyOnce(Step.ACQUIRE, Step.RELEASE);
    assertThat(head("bank").fields()).doesNotContainKey("lock");
    assertThat(stored("bank").coins()).isEqualTo(250);
  }

  @Test
  void aServerWithALongLineLetsAnotherInAfterItsTurn() {
    Profile<Player> bob = b.load("bob");
    List<Profile<Player>> players = keys(300).stream().map(a::load).toList();
    var line = players.stream().map(player -> a.pay(player, a.shared("bank"))).toList();
    time.advance(ofMillis(50));

    assertThat(timed(() -> assertCommits(b.pay(bob, b.shared("bank"))))).isLessThan(ofMillis(500));

    assertThat(line.get(299)).isNotDone();
    line.forEach(World::assertCommits);
    assertThat(stored("bank").coins()).isEqualTo(100 + 301 * 30);
  }

  @Test
  void aTurnEndsOnTimeThoughTheNextTradeWaitsForSomethingElse() {
    holdTheBank();
    a.pay(a.shared("guild"), a.shared("shop"));
    var next = a.pay(a.shared("guild"), a.shared("bank"));

    time.advance(ofMillis(300));

    assertThat(next).isNotDone();
    assertThat(head("guild").fields()).doesNotContainKey("lock");
  }

  @Test
  void aTradeThatAbortsInATurnLeavesNothingToTheNext() {
    Profile<Player> alice = a.load("alice");
    Profile<Player> bob = a.load("bob");
    a.storage().next(Step.PREPARE).of("alice").inject(Fault.DENY);

    var first = a.pay(alice, a.shared("bank"));
    var second = a.pay(bob, a.shared("bank"));

    assertAborts(first, AbortReason.STORAGE_FAILED);
    assertCommits(second);
    assertThat(stored("bank").coins()).isEqualTo(130);
  }

  @Test
  void aWideTransactionTakesItsLocksAtOnce() {
    assertThat(timed(() -> assertCommits(bonus(a, keys(400))))).isLessThan(ofMillis(500));

    assertThat(keys(400)).allMatch(key -> stored(key).coins() == 101);
  }

  @Test
  void aWideTransactionHoldsNoLaterLockWhileItWaitsForAnEarlierOne() {
    Held<Outcome> stuck = holdTheBank();
    var wide = bonus(a, List.of("armoury", "bank", "castle", "dock"));
    pass(1);

    assertThat(head("armoury").fields()).containsKey("lock");
    assertThat(timed(() -> assertCommits(b.pay(b.shared("castle"), b.shared("dock")))))
        .isLessThan(ofMillis(100));

    stuck.finish();
    assertCommits(wide);
    assertThat(stored("dock").coins()).isEqualTo(131);
  }

  @Test
  void wideTransactionsInCrossedOrdersAllCommitWithFewWastedLocks() {
    List<CompletableFuture<Outcome>> runs = new ArrayList<>();
    for (int server = 0; server < 4; server++) {
      List<String> order = new ArrayList<>(keys(100));
      Collections.shuffle(order, new Random(server));
      runs.add(bonus(start("s" + server), order));
    }

    assertThat(timed(() -> runs.forEach(World::assertCommits))).isLessThan(ofSeconds(5));

    assertThat(cluster.usage(Step.ACQUIRE).requests()).isLessThan(4 * 100 * 4);
    assertThat(keys(100)).allMatch(key -> stored(key).coins() == 104);
    pass(1);
    assertNoLocks();
  }

  @Test
  void recoveringAMailToHundredsCostsAFewRequestsAndWriteUnitsForEach() {
    int recipients = 500;
    Profile<Player> alice = a.load("alice");
    a.storage().next(Step.DECIDE).inject(Fault.CRASH_AFTER);
    a.escrow()
        .atomic(alice)
        .run(
            tx -> {
              tx.update(alice, p -> p.plus(-recipients));
              keys(recipients).forEach(key -> tx.send(a.players(), key, new Payment(1)));
            });
    time.await(a.server().killed());
    Usage before = cluster.usage();

    assertThat(b.load("alice").get().coins()).isEqualTo(100 - recipients);
    var loads = keys(recipients).stream().map(b.players()::load).toList();
    time.runUntil(
        () -> loads.stream().allMatch(it -> it.isDone() && it.join().get().coins() > 100));

    Usage used = cluster.usage().minus(before);

    assertThat(used.requests()).isLessThan(25L * recipients);
    assertThat(used.writeUnits()).isLessThan(12L * recipients);
  }

  @Test
  void recoveringAWideTransactionCostsAFewWriteUnitsForEachParticipant() {
    int participants = 400;
    a.storage().next(Step.DECIDE).inject(Fault.CRASH_AFTER);
    bonus(a, keys(participants));
    time.await(a.server().killed());
    Usage before = cluster.usage(Step.RULE_OUT);

    var loads = keys(participants).stream().map(b.players()::load).toList();

    assertThat(loads).allMatch(load -> load.join().get().coins() == 101);
    assertThat(cluster.usage(Step.RULE_OUT).minus(before).writeUnits()).isLessThan(participants);
  }

  /** Has the second server stall in a trade, with the bank's lock. */
  private Held<Outcome> holdTheBank() {
    return holdAt(b, Step.DECIDE, () -> b.pay(b.shared("bank"), b.shared("vault")));
  }

  private static CompletableFuture<Outcome> bonus(Game game, List<String> keys) {
    List<SharedProfile<Player>> parties = keys.stream().map(game::shared).toList();
    return game.escrow()
        .atomic(parties)
        .run(tx -> parties.forEach(party -> tx.update(party, p -> p.plus(1))));
  }

  static List<String> keys(int count) {
    return IntStream.range(0, count).mapToObj(i -> "p" + i).toList();
  }
}
