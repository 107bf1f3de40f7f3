package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.ProfileStore;
import dev.escrow.ProfileView;
import dev.escrow.Restore;
import dev.escrow.Undo;
import dev.escrow.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HistorySamplesTest {
  @Test
  void aServerViewsRestoresAndUndoes() {
    TestCluster cluster = TestCluster.withSeed(1);
    Escrow escrow = cluster.start("game").escrow();
    ProfileStore<Hero> heroes =
        escrow
            .store("heroes", Hero.class)
            .template(new Hero(100, 1))
            .keepHistory(Duration.ofDays(14))
            .build();
    heroes.shared("bob").updateAndSave(hero -> hero.plus(10)).join();
    Instant beforeTheBug = cluster.time().now();
    cluster.time().advance(Duration.ofMinutes(1));
    heroes.shared("bob").updateAndSave(hero -> hero.plus(1_000_000)).join();
    heroes.shared("bob").redeem("order-1", hero -> hero.plus(50)).join();

    Optional<ProfileView<Hero>> then = heroes.viewAt("bob", beforeTheBug).join();
    Restore<Hero> plan = heroes.restore("bob", beforeTheBug, "/coins").join();
    if (plan.conflicts().isEmpty()) {
      plan.apply().join();
    }

    assertThat(then.orElseThrow().value().coins()).isEqualTo(110);
    assertThat(heroes.view("bob").join().orElseThrow().value().coins()).isEqualTo(160);

    Undo refund = escrow.undoReceipt("order-1", "/coins").join().orElseThrow();
    Outcome outcome = refund.apply().join();

    assertThat(outcome.applied()).isTrue();
    assertThat(heroes.view("bob").join().orElseThrow().value().coins()).isEqualTo(110);
  }
}
