package dev.escrow.observability;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Health;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HealthTest {
  private final TestCluster cluster = TestCluster.withSeed(1);
  private final TestServer server = cluster.start("a");
  private final ProfileStore<Note> notes = Note.storeOn(server);

  @ParameterizedTest
  @EnumSource(names = {"THROTTLE", "DENY", "DISCONNECT", "LOSE_REQUEST", "LOSE_REPLY", "HOLD"})
  void anIdleServerNoticesAnOutageAndItsEndWithinSeconds(Fault.Kind kind) {
    notes.load("ann").join();
    assertStays(true, ofSeconds(20));

    server.storage().every().inject(new Fault(kind, Duration.ZERO));
    assertTurns(false, ofSeconds(4));
    assertStays(false, ofMinutes(1));
    assertThat(server.escrow().health().problem()).isPresent();

    server.storage().heal();
    assertTurns(true, ofSeconds(7));
    assertStays(true, ofMinutes(1));
  }

  @Test
  void writesThatFailAreNoticedThoughReadsWork() {
    notes.load("ann").join();

    server.storage().every().where(call -> call.item().isPresent()).inject(Fault.THROTTLE);

    assertTurns(false, ofSeconds(4));
    assertStays(false, ofSeconds(30));
  }

  @Test
  void aServerThatNeverReachedStorageSaysWhyAndThenLetsTheGameTryAgain() {
    server.storage().every().inject(Fault.THROTTLE);

    notes.load("ann").exceptionally(failure -> null).join();

    assertThat(server.escrow().health().problem().orElseThrow()).startsWith("verify failed");
    assertTurns(true, ofSeconds(11));
  }

  @Test
  void aServerWhoseFirstCallIsDeniedIsNotHealthy() {
    server.storage().every().inject(Fault.DENY);

    notes.load("ann").exceptionally(failure -> null).join();

    assertThat(server.escrow().health().problem().orElseThrow()).startsWith("verify failed");
    server.storage().heal();
    notes.load("ann").join();
    assertStays(true, ofSeconds(20));
  }

  @Test
  void aFewRetriesAreNoOutage() {
    Profile<Note> ann = notes.load("ann").join();
    server.storage().next(Step.SAVE).times(3).inject(Fault.THROTTLE);
    server.storage().next(Step.BEAT).inject(Fault.LOSE_REQUEST);

    ann.save();

    assertStays(true, ofSeconds(20));
  }

  @Test
  void aServerIsHealthyUntilItCloses() {
    assertThat(server.escrow().health()).isEqualTo(new Health(true, Optional.empty()));

    server.close();

    assertThat(server.escrow().health())
        .isEqualTo(new Health(false, Optional.of("the server has closed")));
  }

  private void assertTurns(boolean healthy, Duration within) {
    assertThat(shows(healthy, within)).as("healthy becomes %s in %s", healthy, within).isTrue();
  }

  private void assertStays(boolean healthy, Duration during) {
    assertThat(shows(!healthy, during)).as("healthy leaves %s in %s", healthy, during).isFalse();
  }

  /** Health also changes with the clock alone, so time moves in small steps. */
  private boolean shows(boolean healthy, Duration limit) {
    for (long waited = 0; waited < limit.toMillis(); waited += 50) {
      if (server.escrow().health().healthy() == healthy) {
        return true;
      }
      cluster.time().advance(ofMillis(50));
    }
    return false;
  }
}
