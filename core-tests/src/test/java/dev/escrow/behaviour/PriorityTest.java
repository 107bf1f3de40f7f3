package dev.escrow.behaviour;

import static dev.escrow.behaviour.ContentionTest.keys;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.error.BusyException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.Throttle;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What goes first, what waits and what is refused, when storage cannot keep up. */
class PriorityTest extends World {
  private final Game a = startWith("a", builder -> builder.maxConcurrentRequests(2));
  private final Profile<Player> alice = a.load("alice");
  private final Profile<Player> bob = a.load("bob");

  @Test
  void savesAndTradesOvertakeACrowdOfLoads() {
    var loads = keys(1_000).stream().map(a.players()::load).toList();
    time.advance(ofMillis(100));

    alice.update(p -> p.plus(1));
    assertThat(timed(() -> alice.save().join())).isLessThan(ofMillis(30));
    assertThat(timed(() -> assertCommits(a.pay(alice, bob)))).isLessThan(ofMillis(60));

    assertThat(loads.get(999)).isNotDone();
    loads.forEach(CompletableFuture::join);
  }

  @Test
  void aSaveOvertakesACrowdOfTradesAndALoadStillGetsAShare() {
    var trades = trades(500);
    time.advance(ofMillis(100));

    alice.update(p -> p.plus(1));
    assertThat(timed(() -> alice.save().join())).isLessThan(ofMillis(30));
    assertThat(timed(() -> a.load("carol"))).isLessThan(ofMillis(200));

    assertThat(trades.get(499)).isNotDone();
  }

  @Test
  void anOverloadedServerRefusesNewTradesAtOnceAndFinishesThoseThatItTook() {
    a.storage().latency(ofMillis(400));
    var taken = trades(20);
    pass(6);
    alice.update(p -> p.plus(1));

    assertThat(timed(() -> assertAborts(a.pay(alice, bob, "late"), AbortReason.BUSY))).isZero();
    assertThat(timed(() -> alice.save().join())).isLessThan(ofSeconds(1));

    a.storage().latency(ofMillis(5));
    taken.forEach(World::assertCommits);
    assertCommits(a.pay(alice, bob, "late"));
  }

  @Test
  void anOverloadedServerRefusesNewLoadsAtOnceAndLeavesTheirHoldersAlone() {
    Profile<Player> carol = start("b").load("carol");
    a.storage().latency(ofSeconds(1));
    keys(100).forEach(a.players()::load);
    pass(31);

    assertThat(assertFails(a.players().load("carol"), BusyException.class))
        .hasMessageContaining("overloaded");

    a.storage().latency(ofMillis(5));
    pass(5);
    assertThat(carol.state()).isEqualTo(Profile.State.ACTIVE);
    a.load("carol");
  }

  @Test
  void throttledPartitionsHoldNoSlotAndDelayNoOther() {
    List<Profile<Player>> hot = keys(20).stream().map(a::load).toList();
    Throttle throttle = cluster.throttle(ofSeconds(8), call -> isWriteTo(call, "p"));
    hot.forEach(player -> player.update(p -> p.plus(1)));
    var saves = hot.stream().map(Profile::save).toList();
    pass(3);

    assertThat(timed(() -> assertCommits(a.pay(alice, bob)))).isLessThan(ofMillis(50));

    saves.forEach(CompletableFuture::join);
    assertThat(throttle.hits()).isBetween(20L * 5, 20L * 12);
  }

  @Test
  void newWorkWaitsForAPartitionThatIsBackingOffAndASaveDoesNot() {
    pass(1);
    Throttle throttle = cluster.throttle(ofSeconds(60), call -> call.step() == Step.READ);
    var first = a.players().view("alice");
    time.runUntil(() -> throttle.hits() == 5);
    time.advance(ofMillis(10));

    var later = Stream.generate(() -> a.players().view("alice")).limit(20).toList();
    alice.update(p -> p.plus(1));
    assertThat(timed(() -> alice.save().join())).isLessThan(ofMillis(20));
    time.advance(ofMillis(500));
    assertThat(throttle.hits()).isEqualTo(5);

    throttle.lift();
    first.join();
    later.forEach(view -> assertThat(view.join().orElseThrow().value().coins()).isEqualTo(101));
  }

  @Test
  void retriesEndAtTheirTimeLimitHoweverFewTheyWere() {
    Injection silence = a.storage().every(Step.SAVE).inject(Fault.LOSE_REQUEST);
    alice.update(p -> p.plus(1));

    assertThat(timed(() -> assertFails(alice.save(), StorageFailedException.class)))
        .isBetween(ofSeconds(25), ofSeconds(33));

    assertThat(silence.hits()).isLessThan(7);
    silence.lift();
    pass(2);
    assertThat(stored("alice").coins()).as("after the next autosave").isEqualTo(101);
  }

  private List<CompletableFuture<Outcome>> trades(int count) {
    return keys(count).stream().map(key -> a.pay(a.shared(key), a.shared(key + "'"))).toList();
  }

  private static boolean isWriteTo(Call call, String keyPrefix) {
    return call.isWrite()
        && call.profile().filter(id -> id.key().startsWith(keyPrefix)).isPresent();
  }
}
