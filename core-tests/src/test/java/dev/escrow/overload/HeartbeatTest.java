package dev.escrow.overload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import org.junit.jupiter.api.Test;

class HeartbeatTest {
  private final TestCluster cluster = TestCluster.withSeed(1);
  private final TestServer server = cluster.start("a");

  @Test
  void failedBeatsAreResentBeforeTheServerLooksSilent() {
    Wallet.storeOn(server.escrow()).build().load("alice").join();
    cluster.time().advance(ofSeconds(2));

    server.storage().next(Step.BEAT).times(6).inject(Fault.THROTTLE);

    for (int i = 0; i < 100; i++) {
      cluster.time().advance(ofMillis(100));
      assertThat(server.escrow().health().problem().orElse("none")).doesNotContain("no beat");
    }
  }
}
