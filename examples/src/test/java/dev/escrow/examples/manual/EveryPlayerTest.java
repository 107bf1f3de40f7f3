package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EveryPlayerTest {
  private static final List<String> KEYS = IntStream.range(0, 300).mapToObj(i -> "p" + i).toList();

  private final TestCluster cluster = TestCluster.withSeed(1);
  private final ProfileStore<Hero> game = heroes(cluster.start("game")).build();

  private static StoreBuilder<Hero> heroes(TestServer server) {
    return server
        .escrow()
        .store("heroes", Hero.class)
        .template(new Hero(100, 1))
        .mail(Long.class, Hero::plus);
  }

  @BeforeEach
  void createMoreThanAPageOfPlayers() {
    KEYS.forEach(key -> game.shared(key).updateAndSave(hero -> hero).join());
    assertThat(game.keys().join().next()).isPresent();
  }

  @Test
  void aGrantThatIsRunAgainReachesEveryoneOnce() {
    game.load("p7").join();
    TestServer job = cluster.start("job");
    ProfileStore<Hero> heroes = heroes(job).build();
    job.storage().every(Step.PREPARE).of("p9").inject(Fault.DENY);

    assertThat(EveryPlayer.grant(heroes, this::pace, "sorry", 5)).containsExactly("p9");
    job.storage().heal();
    assertThat(EveryPlayer.grant(heroes, this::pace, "sorry", 5)).isEmpty();

    KEYS.forEach(game::load);
    cluster.time().advance(Duration.ofSeconds(10));
    assertThat(KEYS).allMatch(key -> game.view(key).join().orElseThrow().value().coins() == 105);
  }

  @Test
  void aBackfillStoresANewAttributeAndReportsWhoWasOnline() {
    game.load("p7").join();
    TestServer job = cluster.start("job");
    ProfileStore<Hero> heroes = heroes(job).attribute("level", Hero::level).build();

    assertThat(EveryPlayer.backfill(heroes, this::pace)).containsExactly("p7");
    job.close();

    assertThat(KEYS.stream().filter(key -> !new Value.Whole(1).equals(levelAttribute(key))))
        .containsExactly("p7");
  }

  @Test
  void aBackfillStoresAMigration() {
    ProfileStore<Hero> heroes =
        heroes(cluster.start("job"))
            .compatibleMigration("double", json -> json.put("level", 2))
            .build();

    assertThat(EveryPlayer.backfill(heroes, this::pace)).isEmpty();

    assertThat(KEYS).allMatch(key -> game.view(key).join().orElseThrow().value().level() == 2);
  }

  private void pace() {
    cluster.time().advance(Duration.ofMillis(20));
  }

  private Value levelAttribute(String key) {
    Key head = new Key("profile#heroes#" + key, "head");
    return cluster.table().read(head).join().orElseThrow().fields().get("level");
  }
}
