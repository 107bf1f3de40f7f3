package dev.escrow.behaviour;

import static dev.escrow.testing.Step.ACQUIRE;
import static dev.escrow.testing.Step.RELEASE;
import static dev.escrow.testing.Step.SAVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loading, updating, saving and releasing on one server. */
class SessionTest extends World {
  private final Game a = start("a");

  @Test
  void anUpdateRunsAtOnceAndIsDurableOnlyAfterASave() {
    Profile<Player> alice = a.load("alice");
    alice.update(p -> p.plus(5));
    assertThat(alice.get()).isEqualTo(Player.of(105));
    assertThat(stored("alice")).isEqualTo(Player.NEW);
    alice.save().join();
    assertThat(stored("alice")).isEqualTo(Player.of(105));
  }

  @Test
  void aSaveInFlightNeitherDelaysNorLosesAnUpdate() {
    Profile<Player> alice = a.load("alice");
    alice.update(p -> p.plus(1));
    var first = holdAt(a, SAVE, alice::save);
    alice.update(p -> p.plus(1));
    assertThat(alice.get().coins()).isEqualTo(102);
    var second = alice.save();
    first.finish();
    second.join();
    assertThat(stored("alice").coins()).isEqualTo(102);
  }

  @Test
  void changedProfilesAutosaveWithinThirtySecondsAtDifferentMoments() {
    List<Profile<Player>> all = IntStream.range(0, 20).mapToObj(i -> a.load("p" + i)).toList();
    all.forEach(profile -> profile.update(p -> p.plus(1)));
    pass(1);
    List<Call> calls = a.storage().record();
    pass(29);
    assertThat(steps(calls)).hasSize(20).containsOnly(SAVE);
    assertThat(calls.get(19).startNanos() - calls.get(0).startNanos()).isGreaterThan(1_000_000_000);
    pass(1);
    assertThat(all).allSatisfy(profile -> assertThat(stored(profile.key()).coins()).isEqualTo(101));
  }

  @Test
  void aFailedAutosaveIsTriedAgain() {
    a.load("alice").update(p -> p.plus(1));
    Injection outage = a.storage().every(SAVE).inject(Fault.DENY);
    pass(31);
    assertThat(outage.hits()).isPositive();
    outage.lift();
    pass(31);
    assertThat(stored("alice").coins()).isEqualTo(101);
  }

  @Test
  void aReleaseSavesUnlocksAndEndsTheSession() {
    Profile<Player> alice = a.load("alice");
    alice.update(p -> p.plus(5));
    alice.release().join();
    alice.release().join();
    assertThat(alice.state()).isEqualTo(Profile.State.ENDED);
    assertThat(alice.ended().join()).isEqualTo(EndReason.RELEASED);
    assertFails(alice.update(p -> p.plus(1)), ProfileInactiveException.class);
    assertThat(stored("alice")).isEqualTo(Player.of(105));
    assertNoLocks();
  }

  @Test
  void aFailedReleaseKeepsTryingUntilItLands() {
    Profile<Player> alice = a.load("alice");
    alice.update(p -> p.plus(5));
    Injection outage = a.storage().every(RELEASE).inject(Fault.THROTTLE);
    assertFails(alice.release(), StorageFailedException.class);
    pass(60);
    outage.lift();
    pass(10);
    assertNoLocks();
    assertThat(stored("alice")).isEqualTo(Player.of(105));
  }

  @Test
  void aLoadDuringAReleaseWaitsAndGivesANewSession() {
    Profile<Player> first = a.load("alice");
    first.update(p -> p.plus(5));
    var release = holdAt(a, RELEASE, first::release);
    var load = a.players().load("alice");
    pass(1);
    assertThat(load).isNotDone();
    release.finish();
    assertThat(load.join()).isNotSameAs(first);
    assertThat(load.join().get()).isEqualTo(Player.of(105));
  }

  @Test
  void aPlayerWhoRejoinsDuringASlowLoadGetsALiveSession() {
    var first = holdAt(a, ACQUIRE, () -> a.players().load("alice"));
    first.result().cancel(false);
    var second = a.players().load("alice");
    pass(1);
    first.hold().lift();
    Profile<Player> alice = second.join();
    pass(20);
    alice.update(p -> p.plus(5)).join();
    alice.save().join();
    assertThat(stored("alice")).isEqualTo(Player.of(105));
  }

  @ParameterizedTest
  @EnumSource(names = {"BEAT", "READ", "ACQUIRE"})
  void aCancelledLoadLeavesNoLock(Step step) {
    var load = holdAt(a, step, () -> a.players().load("alice"));
    assertThat(load.result().cancel(false)).isTrue();
    pass(1);
    load.hold().lift();
    pass(10);
    assertNoLocks();
  }

  @Test
  void anAcquireThatLandsAfterItsLoadFailedLeavesNoLock() {
    Injection hold = a.storage().every(ACQUIRE).inject(Fault.HOLD);
    assertFails(a.players().load("alice"), StorageFailedException.class);
    hold.lift();
    pass(30);
    assertNoLocks();
  }

  @Test
  void aSecondLoadOnOneServerEndsTheFirstSession() {
    Profile<Player> first = a.load("alice");
    first.update(p -> p.plus(5));
    assertThat(a.load("alice").get()).isEqualTo(Player.of(105));
    assertThat(first.ended().join()).isEqualTo(EndReason.HANDED_OFF);
    first.release().join();
    assertThat(head("alice").fields()).containsKey("lock");
  }

  @Test
  void ownersDefaultToTheKeyAndStayUntilReplaced() {
    assertThat(a.load("alice").owners()).containsExactly("alice");
    a.players().load("alice", Set.of("u1", "u2")).join().release().join();
    assertThat(start("b").load("alice").owners()).containsExactlyInAnyOrder("u1", "u2");
  }

  @Test
  void keysThatLookLikeTheLayoutStayApart() {
    List<String> keys =
        List.of(
            "a", "a#head", "a#", "#a", "A", "a ", "\u00e9", "e\u0301", "\uD83D\uDDE1".repeat(256));
    keys.forEach(key -> given(key, Player.of(1, key)));
    assertThat(keys).allSatisfy(key -> assertThat(a.load(key).get()).isEqualTo(Player.of(1, key)));
  }

  @Test
  void aBadKeyIsRefused() {
    for (String key : List.of("", "x".repeat(257), "\uD800")) {
      assertThatThrownBy(() -> a.players().load(key)).isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> a.players().shared(key))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aLoadThatTheGameAnswersItselfLeavesNoLock() {
    var load = holdAt(a, ACQUIRE, () -> a.players().load("alice"));
    load.result().complete(null); // as completeOnTimeout does
    load.hold().lift();
    pass(1);
    assertNoLocks();
  }
}
