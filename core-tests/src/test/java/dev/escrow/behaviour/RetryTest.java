package dev.escrow.behaviour;

import static dev.escrow.AbortReason.STORAGE_FAILED;
import static dev.escrow.testing.Step.SAVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.error.StorageFailedException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Throttles, denials and lost replies, one step at a time. */
class RetryTest extends World {
  private final Game a = start("a");

  private void playEveryStep() {
    Profile<Player> alice = a.load("alice");
    Profile<Player> bob = a.load("bob");
    alice.update(p -> p.plus(1));
    alice.save().join();
    assertCommits(a.pay(alice, bob));
    alice.release().join();
    assertThat(alice.ended().join()).isEqualTo(EndReason.RELEASED);
    assertThat(bob.state()).isEqualTo(Profile.State.ACTIVE);
    assertThat(List.of(stored("alice"), stored("bob")))
        .containsExactly(Player.of(71), Player.of(130));
  }

  @Test
  void everyCallMayBeResentByTheClient() {
    a.storage().every().inject(Fault.resend(Duration.ofMillis(25)));
    playEveryStep();
  }

  @ParameterizedTest
  @EnumSource(names = {"VERIFY", "BEAT", "READ", "ACQUIRE", "SAVE", "PREPARE", "DECIDE", "RELEASE"})
  void twoThrottlesAreRiddenOut(Step step) {
    Injection throttle = a.storage().next(step).times(2).inject(Fault.THROTTLE);
    playEveryStep();
    assertThat(throttle.hits()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"BEAT", "ACQUIRE", "SAVE", "PREPARE", "DECIDE", "RELEASE"})
  void twoLostRepliesAreRiddenOut(Step step) {
    Injection loss = a.storage().next(step).times(2).inject(Fault.LOSE_REPLY);
    playEveryStep();
    assertThat(loss.hits()).isEqualTo(2);
  }

  @Test
  void retriesAreJitteredAndStopAtTheBudget() {
    List<Profile<Player>> all = IntStream.range(0, 10).mapToObj(i -> a.load("p" + i)).toList();
    all.forEach(profile -> profile.update(p -> p.plus(1)));
    pass(1);
    a.storage().latency(Duration.ZERO);
    a.storage().every(SAVE).inject(Fault.THROTTLE);
    List<Call> calls = a.storage().record();
    all.stream()
        .map(Profile::save)
        .toList()
        .forEach(save -> assertFails(save, StorageFailedException.class));
    assertThat(calls.stream().filter(call -> call.profile().orElseThrow().key().equals("p0")))
        .hasSizeBetween(15, 18);
    assertThat(calls.stream().map(Call::startNanos).distinct()).hasSizeGreaterThan(30);
    assertThat(all).allMatch(profile -> profile.state() == Profile.State.ACTIVE);
  }

  @ParameterizedTest
  @EnumSource(names = {"VERIFY", "BEAT", "READ", "ACQUIRE"})
  void aDeniedLoadFailsAtOnceNamesTheActionAndCanBeTriedAgain(Step step) {
    Injection denial = a.storage().every(step).inject(Fault.DENY);
    Duration took =
        timed(
            () ->
                assertThat(assertFails(a.players().load("alice"), StorageFailedException.class))
                    .hasMessageContaining(step + " was denied"));
    assertThat(took).isLessThan(Duration.ofMillis(100));
    denial.lift();
    playEveryStep();
  }

  @Test
  void aDeniedSaveFailsAtOnceNamesTheProfileAndLosesNothing() {
    Profile<Player> alice = a.load("alice");
    alice.update(p -> p.with("secret"));
    Injection denial = a.storage().every(SAVE).inject(Fault.DENY);
    assertThat(assertFails(alice.save(), StorageFailedException.class))
        .hasMessageContainingAll("alice", "SAVE was denied")
        .hasMessageNotContaining("secret");
    assertThat(denial.hits()).isOne();
    denial.lift();
    alice.save().join();
    assertThat(stored("alice").items()).containsExactly("secret");
  }

  @Test
  void aSaveThatFailedButLandedIsOverwrittenEvenByTheOldValue() {
    given("alice", Player.NEW);
    Profile<Player> alice = a.load("alice");
    alice.update(p -> p.plus(5));
    a.storage().next(SAVE).inject(Fault.DENY_RESEND);
    assertFails(alice.save(), StorageFailedException.class);
    alice.update(p -> p.plus(-5));
    alice.save().join();
    assertThat(stored("alice")).isEqualTo(Player.NEW);
  }

  @Test
  void healthFollowsAnOutage() {
    a.load("alice");
    assertThat(a.escrow().health().healthy()).isTrue();
    Injection outage = a.storage().every().inject(Fault.THROTTLE);
    pass(10);
    assertThat(a.escrow().health().healthy()).isFalse();
    assertThat(a.escrow().health().problem()).isPresent();
    outage.lift();
    pass(15);
    assertThat(a.escrow().health().healthy()).isTrue();
  }

  @Test
  void aFullServerHearsOfAnOutageAsSoonAsAnEmptyOne() {
    List<Profile<Player>> all = IntStream.range(0, 1_000).mapToObj(i -> a.load("p" + i)).toList();
    Injection outage = a.storage().every().inject(Fault.LOSE_REQUEST);
    all.forEach(profile -> profile.update(p -> p.plus(1)));
    all.subList(2, all.size()).forEach(Profile::save);

    Duration took = timed(() -> assertAborts(a.pay(all.get(0), all.get(1)), STORAGE_FAILED));

    assertThat(took).isLessThan(Duration.ofMinutes(1));
    outage.lift();
    pass(70);
    assertThat(all).allMatch(profile -> stored(profile.key()).coins() == 101);
  }
}
