package dev.escrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.testing.TestCluster;
import java.util.List;
import lombok.Builder;
import lombok.Singular;
import lombok.Value;
import lombok.extern.jackson.Jacksonized;
import org.junit.jupiter.api.Test;

class LombokRecipeTest {
  @Value
  @Builder(toBuilder = true)
  @Jacksonized
  static class Player {
    long coins;
    @Singular List<String> items;
  }

  static ProfileStore<Player> players(Escrow escrow) {
    return escrow.store("players", Player.class).template(Player.builder().build()).build();
  }

  static void findSword(Profile<Player> profile) {
    profile.update(player -> player.toBuilder().item("sword").build());
  }

  @Test
  void anUpdateMadeWithTheBuilderReachesAnotherServer() {
    TestCluster cluster = TestCluster.withSeed(1);
    findSword(players(cluster.start("a").escrow()).load("alice").join());

    Player moved = players(cluster.start("b").escrow()).load("alice").join().get();

    assertThat(moved.getItems()).containsExactly("sword");
  }
}
