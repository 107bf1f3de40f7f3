package dev.escrow.behaviour;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.Timings;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** A failure's reason tells the game the right thing to do. */
class FailureReasonTest extends World {
  @Test
  void aFirstLoadWhoseSourceIsThrottledSaysToRetry() {
    Game east =
        start(
            "east",
            store -> store.firstLoad(key -> failedFuture(new IllegalStateException("throttled"))));

    assertFails(east.players().load("alice"), StorageFailedException.class);
    assertAborts(east.pay(east.shared("alice"), east.shared("bob")), AbortReason.STORAGE_FAILED);
  }

  @Test
  void aFirstLoadMaySayThatRetryingIsPointless() {
    Game east =
        start(
            "east",
            store ->
                store.firstLoad(key -> failedFuture(new InvalidDataException(null, "banned"))));

    assertAborts(east.pay(east.shared("alice"), east.shared("bob")), AbortReason.INVALID_DATA);
  }

  @Test
  void anErrorOfTheJvmIsNotBlamedOnStorage() {
    Game east =
        start(
            "east",
            store ->
                store.validator(
                    "memory",
                    player -> {
                      if (player.coins() == 70) {
                        throw new OutOfMemoryError("secret");
                      }
                      return true;
                    }));
    Profile<Player> alice = east.load("alice");

    Outcome.Aborted aborted =
        assertAborts(east.pay(alice, east.load("bob")), AbortReason.INTERNAL_ERROR);

    assertThat(aborted.message()).isEqualTo(OutOfMemoryError.class.getName());
    assertThat(alice.state()).isEqualTo(Profile.State.ACTIVE);
  }

  @Test
  void aTimingOfTheWholeServerCannotBeSetForOneCall() {
    Game east = start("east");
    UnaryOperator<Timings> slowBeat =
        it -> it.withPresence(Duration.ofSeconds(5), Duration.ofMinutes(1));

    assertThatThrownBy(() -> east.shared("guild").withTimings(slowBeat))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("beat");
    assertThatThrownBy(() -> east.escrow().atomic(east.shared("guild")).timings(slowBeat))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void handlesWithEqualTimingsShareOneWrite() {
    Game east = start("east");
    List<Call> calls = east.storage().record();

    for (int deposit = 0; deposit < 10; deposit++) {
      east.shared("guild")
          .withTimings(it -> it.withLockTtl(Duration.ofSeconds(3)))
          .updateAndSave(player -> player.plus(1));
    }
    pass(1);

    assertThat(stored("guild").coins()).isEqualTo(110);
    assertThat(steps(calls)).containsOnlyOnce(Step.RELEASE);
  }
}
