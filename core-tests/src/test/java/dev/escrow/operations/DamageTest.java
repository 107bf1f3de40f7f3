package dev.escrow.operations;

import static dev.escrow.admin.Imported.Status.CHANGED;
import static dev.escrow.operations.World.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.admin.Admin;
import dev.escrow.admin.Erasure;
import dev.escrow.admin.Finding;
import dev.escrow.error.CorruptDataException;
import dev.escrow.operations.World.Game;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;
import dev.escrow.testing.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One foreign or damaged item stops no command. */
class DamageTest {
  private final World world = new World();
  private final Game game = world.game;
  private final Admin admin = world.admin;

  @Test
  void foreignItemsAreSkippedAndKept() {
    game.sell("sale", "alice", "bob");
    List<Item> foreign =
        Stream.of("config", "tx#1", "receipt#1", "server#1", "profile#players#alice")
            .map(partition -> new Item(new Key(partition, "notes"), new Version(0, 0), Map.of()))
            .toList();
    foreign.forEach(item -> world.cluster.table().write(item, Condition.ABSENT));

    assertThat(world.check()).isEmpty();
    admin.prune(Admin.SHORTEST_RETENTION).join();
    assertThat(World.written(out -> admin.exportStore("players", out))).contains("sale");
    assertThat(admin.eraseOwner("alice").join())
        .isEqualTo(new Erasure(List.of(id("alice")), List.of(), 1, 0));
    assertThat(world.table()).containsAll(foreign);
  }

  @ParameterizedTest
  @ValueSource(strings = {"data", "owners", "format", "pending", "last", "lock"})
  void aDamagedHeadIsAFindingAndIsInNobodysWayAndCanBeErased(String field) {
    game.save("zoe", it -> it.with(World.noise(70_000, 1)));
    game.sell("old", "alice", "bob");
    game.server().close();
    world.pass(Duration.ofDays(8));
    world.damage("zoe", field);

    assertThat(world.check()).containsExactly(Finding.Kind.UNREADABLE_RECORD);
    assertThat(admin.prune(Admin.SHORTEST_RETENTION).join().transactions()).isOne();
    assertThat(world.items("", "chunk#")).hasSize(1);
    Erasure ofAlice = admin.eraseOwner("alice").join();
    assertThat(ofAlice.erased()).containsExactly(id("alice"));
    assertThat(ofAlice.unreadable()).isEqualTo(field.equals("owners") ? 1 : 0);

    assertThat(admin.eraseOwner("zoe").join().erased()).containsExactly(id("zoe"));
    assertThat(world.tableButTombstones().toString()).doesNotContain("zoe");
    assertThat(world.check()).isEmpty();
  }

  @Test
  void aDamagedHeadIsReplacedOnlyOnRequestAndNeverLoadsAsANewProfile() {
    int call = 0;
    for (boolean hit = true; hit; call++) {
      World each = new World();
      each.game.players().shared("zoe").redeem("order", it -> it.plus(5)).join();
      String copy = each.export("zoe");
      each.damage("zoe", "data");
      assertThat(each.importText(copy, false)).containsExactly(CHANGED);

      hit =
          each.interrupt(
              call, Fault.CRASH_AFTER, admin -> admin.importFrom(World.file(copy), true, it -> {}));

      assertThat(each.game.players().view("zoe").handle((view, damage) -> view).join())
          .matches(view -> view == null || view.orElseThrow().value().coins() == 105);
      each.importText(copy, true);
      assertThat(each.game.load("zoe").get().coins()).isEqualTo(105);
      assertThat(each.historyIds("zoe")).endsWith("order");
    }
    assertThat(call).isGreaterThan(10);
  }

  @Test
  void aDamagedTransactionFailsOnlyTheExportsThatMayNeedIt() {
    game.save("bob", it -> it, "account");
    game.sell("damaged", "alice", "bob");
    world.damage(world.items("tx#", "").get(0), "touched");
    game.save("bob", it -> it, "heir");
    game.sell("sound", "carol", "dave");

    assertThat(World.written(out -> admin.exportOwner("carol", out))).contains("sound");
    for (String party : List.of("alice", "account")) {
      assertThatThrownBy(() -> World.written(out -> admin.exportOwner(party, out)))
          .hasCauseInstanceOf(CorruptDataException.class);
    }
    assertThatThrownBy(() -> World.written(out -> admin.exportStore("guilds", out)))
        .hasCauseInstanceOf(CorruptDataException.class);
  }

  @Test
  void pruningSparesTheRecordThatADamagedHeadsPendingNames() {
    world.crashInSale(Fault.CRASH_AFTER, "sale", "alice", "bob");
    game.save("alice", it -> it);
    game.server().close();
    world.pass(Duration.ofDays(8));
    world.damage("bob", "wear");

    assertThat(admin.prune(Admin.SHORTEST_RETENTION).join().stillNeeded()).isOne();
  }
}
