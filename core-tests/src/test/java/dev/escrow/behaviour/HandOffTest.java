package dev.escrow.behaviour;

import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.RELEASE;
import static dev.escrow.testing.Step.REQUEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.EndReason;
import dev.escrow.LoadOptions;
import dev.escrow.Profile;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Moving a player from one live server to another. */
class HandOffTest extends TwoPlayers {
  private final Game b = start("b");

  @Test
  void theHolderSavesLetsGoAndIsToldWhy() {
    alice.update(p -> p.with("sword"));
    assertThat(timed(() -> assertThat(b.load("alice").get().items()).contains("sword")))
        .isLessThan(Duration.ofMillis(1_500));
    assertThat(alice.ended().join()).isEqualTo(EndReason.HANDED_OFF);
    assertThat(bob.state()).isEqualTo(Profile.State.ACTIVE);
    pass(2);
    assertThat(items("request#")).isEmpty();
  }

  @Test
  void aLoadWaitsForTheHoldersSlowLastSave() {
    alice.update(p -> p.with("sword"));
    alice.save().join();
    alice.update(p -> p.without("sword"));
    a.storage().every(RELEASE).inject(Fault.delay(Duration.ofSeconds(5)));
    alice.release();
    assertThat(b.load("alice").get().items()).isEmpty();
  }

  @Test
  void aWaitingLoadFollowsTheHoldersOwnReleasePromptly() {
    var load = b.players().load("alice", LoadOptions.defaults().withoutAskingHolder());
    time.advance(Duration.ofMillis(200));
    alice.update(p -> p.plus(5)).join();
    alice.release().join();
    assertThat(timed(load::join)).isLessThan(Duration.ofMillis(300));
    assertThat(load.join().get()).isEqualTo(Player.of(105));
  }

  @Test
  void aLoadThatDoesNotAskTimesOutAndNamesTheHolder() {
    LoadOptions now = LoadOptions.defaults().withoutAskingHolder().withWaitLimit(Duration.ZERO);
    assertThat(assertFails(b.players().load("alice", now), ProfileLockedException.class).holder())
        .isEqualTo(a.escrow().serverId());
    assertFails(a.players().load("alice", now), ProfileLockedException.class);
    pass(5);
    assertThat(alice.state()).isEqualTo(Profile.State.ACTIVE);
    assertThat(b.players().load("carol", now).join().get()).isEqualTo(Player.NEW);
  }

  @Test
  void aLiveHolderThatCannotLetGoIsNeverForced() {
    alice.update(p -> p.plus(5));
    Injection outage = a.storage().every(RELEASE).inject(Fault.THROTTLE);
    assertFails(b.players().load("alice"), ProfileLockedException.class);
    outage.lift();
    assertThat(b.load("alice").get()).isEqualTo(Player.of(105));
  }

  @Test
  void aHandOffWaitsForARunningTrade() {
    var trade = holdAt(a, DECIDE, () -> a.pay(alice, bob));
    var load = b.players().load("alice");
    pass(3);
    assertThat(trade.finish().applied()).isTrue();
    assertThat(load.join().get()).isEqualTo(Player.of(70));
  }

  @Test
  void aLateRequestDoesNotEndALaterSession() {
    var load = holdAt(b, REQUEST, () -> b.players().load("alice"));
    load.result().cancel(false);
    alice.release().join();
    Profile<Player> again = a.load("alice");
    load.hold().lift();
    pass(10);
    assertThat(again.state()).isEqualTo(Profile.State.ACTIVE);
  }

  @Test
  void racingLoadsLeaveOneLiveSession() {
    var loads = Stream.of(b, start("c"), start("d")).map(g -> g.players().load("alice")).toList();
    loads.forEach(load -> load.thenAccept(session -> session.update(p -> p.plus(1))));
    pass(30);
    assertThat(loads)
        .map(CompletableFuture::join)
        .filteredOn(session -> session.state() == Profile.State.ACTIVE)
        .singleElement()
        .satisfies(session -> assertThat(session.get().coins()).isEqualTo(103));
  }

  @Test
  void aThousandPlayersMoveAtOnce() {
    List<String> keys = IntStream.range(0, 1_000).mapToObj(i -> "p" + i).toList();
    keys.forEach(key -> a.load(key).update(p -> p.with(key)));
    var loads = keys.stream().map(b.players()::load).toList();
    assertThat(timed(() -> loads.forEach(CompletableFuture::join)))
        .isLessThan(Duration.ofSeconds(5));
    assertThat(loads)
        .map(CompletableFuture::join)
        .allSatisfy(moved -> assertThat(moved.get().items()).containsExactly(moved.key()));
    pass(3);
    assertThat(items("request#")).isEmpty();
  }
}
