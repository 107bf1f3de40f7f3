package dev.escrow.operations;

import static dev.escrow.admin.Imported.Status.LOCKED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.Timings;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Finding;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Player;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every watcher obeys the patience that a server asks for in its beat. */
class PresenceTest {
  private static final Timings SLOW =
      Timings.defaults().withPresence(Duration.ofSeconds(10), Duration.ofSeconds(60));

  private final World world = new World();
  private final Game slow = world.start("slow", builder -> builder.timings(SLOW));

  @ParameterizedTest
  @ValueSource(strings = {"prune", "import", "repair", "another server"})
  void aLiveServerThatBeatsSeldomKeepsItsSessions(String watcher) {
    slow.save("alice", it -> it);
    String edited = world.export("alice").replace(": 100", ": 999");
    Profile<Player> alice = slow.load("alice");
    alice.update(it -> it.plus(1)).join();

    switch (watcher) {
      case "prune" -> world.admin.prune(Admin.SHORTEST_RETENTION).join();
      case "import" -> assertThat(world.importText(edited, true)).containsExactly(LOCKED);
      case "repair" -> world.admin.repair(finding -> {}).join();
      default -> assertThat(world.game.sell("sale", "alice", "bob").applied()).isFalse();
    }

    alice.release().join();
    assertThat(slow.saved("alice").coins()).isEqualTo(101);
  }

  @Test
  void suchAServerIsFoundDeadAfterItsOwnTime() {
    slow.load("alice");
    slow.server().kill();
    Instant death = world.cluster.time().now();

    assertThat(world.check()).contains(Finding.Kind.DEAD_SERVER, Finding.Kind.DEAD_LOCK);
    assertThat(Duration.between(death, world.cluster.time().now()).toSeconds()).isBetween(60L, 62L);
  }

  @Test
  void aBeatStaysReadableToTheFirstReleaseWhoseOwnIsJudgedByTheWatchersSetting() {
    slow.load("alice");
    slow.server().kill();
    Item beat = world.items("server#slow", "beat").get(0);
    Map<String, Value> bare = Map.of("format", new Value.Whole(1));
    assertThat(beat.fields()).containsAllEntriesOf(bare);
    world
        .cluster
        .table()
        .write(new Item(beat.key(), beat.version(), bare), Condition.exactly(beat.version()));
    Instant death = world.cluster.time().now();

    world.game.load("alice");

    assertThat(Duration.between(death, world.cluster.time().now()).toSeconds()).isBetween(6L, 7L);
  }
}
