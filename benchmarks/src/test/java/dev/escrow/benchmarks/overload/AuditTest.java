package dev.escrow.benchmarks.overload;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.testing.Limits;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuditTest {
  private final World world = new World(1, Limits.dynamoDb());
  private final Node node = world.start();
  private final Profile<Purse> player = node.admit(1).get(0);

  @Test
  void aCoinFromNowhereIsFound() {
    node.deposit(player).join();
    node.bank().updateAndSave(purse -> purse.plus(1)).join();

    assertThatThrownBy(world::audit).hasMessageContaining("bank has 2 coins, not 1 to 1");
  }

  @Test
  void aCommitThatWasNeverStoredIsFound() {
    node.books().enter(player.key(), List.of("bank"), completedFuture(new Outcome.Committed("x")));

    assertThatThrownBy(world::audit).hasMessageContaining("coins were not conserved");
  }

  @Test
  void aCoinInTheMailIsCounted() {
    node.mail(player, List.of("offline")).join();

    world.audit();

    assertThat(world.stored("offline").coins()).isEqualTo(1);
  }

  @Test
  void aSeedAlwaysGivesTheSameFigures() {
    assertThat(figures(1)).isEqualTo(figures(1)).isNotEqualTo(figures(2));
  }

  private static String figures(long seed) {
    return Scenario.HOT_PROFILE.play(seed, 3, Limits.dynamoDb().withSdkRetries()).toString();
  }
}
