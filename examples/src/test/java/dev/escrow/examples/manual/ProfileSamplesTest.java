package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.EndReason;
import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.ProfileView;
import dev.escrow.testing.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ProfileSamplesTest {
  private final TestCluster cluster = TestCluster.withSeed(1);
  private final Escrow escrow = cluster.start("a").escrow();
  private final List<String> kicked = new ArrayList<>();

  @Test
  void aSessionLastsFromLoadToRelease() {
    ProfileStore<Hero> heroes =
        escrow
            .store("heroes", Hero.class)
            .template(new Hero(100, 1))
            .validator("no debt", hero -> hero.coins() >= 0)
            .onSessionEnded((profile, reason) -> disconnect(profile.key(), reason))
            .build();

    Profile<Hero> alice = heroes.load("alice").join();
    alice.update(hero -> hero.plus(5)); // in memory
    long coins = alice.get().coins(); // 105
    alice.save().join(); // durable now, rather than at the next autosave
    alice.release().join(); // when the player leaves

    cluster.time().advance(Duration.ofSeconds(1));
    assertThat(coins).isEqualTo(105);
    assertThat(kicked).containsExactly("alice RELEASED");
  }

  @Test
  void anOfflineProfileIsUpdatedAndViewed() {
    ProfileStore<Hero> heroes = escrow.store("heroes", Hero.class).template(new Hero(0, 1)).build();

    heroes.shared("bob").updateAndSave(hero -> hero).join(); // creates him from the template
    heroes.existing("bob").updateAndSave(hero -> hero.plus(50)).join(); // durable
    Optional<ProfileView<Hero>> bob = heroes.view("bob").join();

    assertThat(bob.orElseThrow().value().coins()).isEqualTo(50);
  }

  private void disconnect(String player, EndReason reason) {
    kicked.add(player + " " + reason);
  }
}
