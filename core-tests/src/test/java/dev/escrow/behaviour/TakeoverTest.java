package dev.escrow.behaviour;

import static dev.escrow.testing.Step.ACQUIRE;
import static dev.escrow.testing.Step.BEAT;
import static dev.escrow.testing.Step.READ;
import static dev.escrow.testing.Step.SAVE;
import static dev.escrow.testing.Step.WATCH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.EndReason;
import dev.escrow.LoadOptions;
import dev.escrow.Profile;
import dev.escrow.error.LockLostException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Locks of servers that have died, or only seem to have. */
class TakeoverTest extends TwoPlayers {
  private static final Duration TAKEOVER = Duration.ofMillis(7_500);
  private final Game b = start("b");

  @Test
  void aDeadServersProfileLoadsWithinSevenAndAHalfSeconds() {
    alice.update(p -> p.plus(1));
    alice.save().join();
    alice.update(p -> p.plus(1));
    a.server().kill();
    assertThat(timed(() -> assertThat(b.load("alice").get().coins()).isEqualTo(101)))
        .isBetween(Duration.ofSeconds(6), TAKEOVER);
  }

  @Test
  void onceAServerIsKnownDeadItsOtherLocksAreFreeToAll() {
    a.server().kill();
    b.load("alice");
    assertThat(timed(() -> start("c").load("bob"))).isLessThan(Duration.ofMillis(200));
  }

  @Test
  void shortLoadsAddUpToATakeover() {
    a.server().kill();
    LoadOptions brief = LoadOptions.defaults().withWaitLimit(Duration.ofSeconds(4));
    assertFails(b.players().load("alice", brief), ProfileLockedException.class);
    assertThat(b.players().load("alice", brief).join().get()).isEqualTo(Player.NEW);
  }

  @Test
  void aFrozenServerThatWakesIsRefusedAndToldOnce() {
    List<EndReason> endings = new ArrayList<>();
    Game frozen = start("frozen", s -> s.onSessionEnded((profile, why) -> endings.add(why)));
    Profile<Player> stale = frozen.load("carol");
    frozen.server().pause();
    Profile<Player> live = b.load("carol");
    live.update(p -> p.with("sword"));
    live.save().join();

    stale.update(p -> p.plus(1));
    var save = stale.save();
    frozen.server().resume();
    assertFails(save, LockLostException.class);
    pass(60);
    frozen.escrow().close();

    assertThat(endings).containsExactly(EndReason.LOCK_LOST);
    assertThat(stored("carol")).isEqualTo(Player.of(100, "sword"));
    assertThat(live.state()).isEqualTo(Profile.State.ACTIVE);
  }

  @Test
  void aServerThatWakesEndsTheSessionsItLostAndKeepsTheRest() {
    a.server().pause();
    b.load("alice");
    a.server().resume();
    pass(3);
    assertThat(alice.ended()).isCompletedWithValue(EndReason.LOCK_LOST);
    assertThat(bob.state()).isEqualTo(Profile.State.ACTIVE);
    assertFails(
        b.players().load("bob", LoadOptions.defaults().withoutAskingHolder()),
        ProfileLockedException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, -3})
  void aWrongWallClockNeitherStealsNorDelays(int minutes) {
    b.server().skewClock(Duration.ofMinutes(minutes));
    assertFails(
        b.players().load("alice", LoadOptions.defaults().withoutAskingHolder()),
        ProfileLockedException.class);
    assertThat(alice.state()).isEqualTo(Profile.State.ACTIVE);
    a.server().kill();
    assertThat(timed(() -> b.load("alice"))).isBetween(Duration.ofSeconds(4), TAKEOVER);
  }

  @Test
  void aBeatThatHangsDelaysNoOther() {
    a.storage().next(BEAT).times(3).inject(Fault.HOLD);
    assertFails(
        b.players().load("alice", LoadOptions.defaults().withoutAskingHolder()),
        ProfileLockedException.class);
  }

  @Test
  void beatsDoNotQueueBehindSaves() {
    List<Profile<Player>> all = IntStream.range(0, 200).mapToObj(i -> a.load("p" + i)).toList();
    a.storage().every(SAVE).inject(Fault.LOSE_REQUEST);
    for (Profile<Player> profile : all) {
      profile.update(p -> p.plus(1));
      profile.save();
    }
    assertFails(
        b.players().load("alice", LoadOptions.defaults().withoutAskingHolder()),
        ProfileLockedException.class);
  }

  @Test
  void anObserverThatWasPausedOrCutOffDoesNotCallALiveServerDead() {
    var load = b.players().load("alice", LoadOptions.defaults().withoutAskingHolder());
    pass(1);
    b.server().pause();
    pass(8);
    b.server().resume();
    b.storage().next(WATCH).times(2).inject(Fault.LOSE_REPLY);
    assertFails(load, ProfileLockedException.class);
    assertThat(alice.state()).isEqualTo(Profile.State.ACTIVE);
  }

  @Test
  void noLockIsTakenBeforeTheFirstBeatIsAcknowledged() {
    Injection unheard = b.storage().every(BEAT).inject(Fault.HOLD_REPLY);
    List<Call> calls = b.storage().record();
    var load = b.players().load("carol");
    pass(3);
    assertThat(steps(calls)).doesNotContain(ACQUIRE);
    unheard.lift();
    assertThat(load.join().get()).isEqualTo(Player.NEW);
  }

  @Test
  void aLoadNeverActsOnAReadThatHasGoneStale() {
    alice.release().join();
    Injection slow = b.storage().next(READ).inject(Fault.HOLD_REPLY);
    var load = b.players().load("alice");
    pass(1);
    given("alice", Player.of(7));
    slow.lift();
    assertThat(load.join().get()).isEqualTo(Player.of(7));
  }

  @Test
  void aLostLockIsNoticedThoughTheFirstCheckFails() {
    a.server().pause();
    b.load("alice");
    Injection outage = a.storage().every(SAVE).inject(Fault.THROTTLE);
    a.server().resume();
    pass(20);
    outage.lift();
    pass(5);
    assertThat(alice.ended()).isCompletedWithValue(EndReason.LOCK_LOST);
    assertThat(bob.state()).isEqualTo(Profile.State.ACTIVE);
  }

  @Test
  void aLockThatIsLostDuringItsLoadIsNoticed() {
    CompletableFuture<Optional<Player>> imported = new CompletableFuture<>();
    Game c = start("c", store -> store.firstLoad(key -> imported));
    var load = c.players().load("carol");
    pass(1);
    c.server().pause();
    b.load("carol");
    c.server().resume();
    pass(2);
    imported.complete(Optional.empty());
    pass(1);
    assertThat(load.join().ended()).isCompletedWithValue(EndReason.LOCK_LOST);
  }
}
