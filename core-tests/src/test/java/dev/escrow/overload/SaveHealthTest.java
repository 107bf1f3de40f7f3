package dev.escrow.overload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import dev.escrow.testing.VirtualTime;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A server is healthy only if it could save a player now, whatever else works. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SaveHealthTest {
  private final TestCluster cluster = TestCluster.withSeed(1);
  private final VirtualTime time = cluster.time();
  private final TestServer server = cluster.start("a");
  private final ProfileStore<Wallet> wallets = Wallet.storeOn(server.escrow()).build();
  private final Profile<Wallet> alice = wallets.load("alice").join();

  @ParameterizedTest
  @EnumSource(names = {"THROTTLE", "DENY", "LOSE_REQUEST"})
  void aServerIsUnhealthyForAsLongAsItsSavesFailThoughBeatsAndReadsWork(Fault.Kind kind) {
    Injection outage =
        server
            .storage()
            .every()
            .where(call -> call.isWrite() && call.profile().isPresent())
            .inject(new Fault(kind, Duration.ZERO));
    alice.update(wallet -> wallet.plus(1)).join();
    alice.save();

    healthySecondsOf(15);
    assertThat(healthySecondsOf(60)).as("healthy seconds during the outage").isZero();

    outage.lift();
    healthySecondsOf(35);
    assertThat(Wallet.stored(wallets, "alice")).isEqualTo(101);
    assertThat(healthySecondsOf(60)).as("healthy seconds afterwards").isEqualTo(60);
  }

  @Test
  void oneThrottledPlayerAmongManyWhoSaveIsNoOutage() {
    Profile<Wallet> bob = wallets.load("bob").join();
    server.storage().every(Step.SAVE).of("alice").inject(Fault.THROTTLE);
    alice.update(wallet -> wallet.plus(1)).join();
    alice.save();

    for (int i = 0; i < 600; i++) {
      bob.update(wallet -> wallet.plus(1)).join();
      bob.save().join();
      time.advance(ofMillis(100));
      assertThat(server.escrow().health().problem()).isEmpty();
    }
  }

  /** Lets time pass while ten reads a second succeed. */
  private int healthySecondsOf(int seconds) {
    int healthy = 0;
    for (int second = 0; second < seconds; second++) {
      IntStream.range(0, 10).forEach(i -> wallets.view("someone" + i));
      time.advance(ofSeconds(1));
      healthy += server.escrow().health().healthy() ? 1 : 0;
    }
    return healthy;
  }
}
