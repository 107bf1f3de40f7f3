package dev.escrow.operations;

import static dev.escrow.admin.Imported.Status.UNCHANGED;
import static dev.escrow.admin.Imported.Status.WRITTEN;
import static dev.escrow.operations.World.id;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.operations.World.Gift;
import dev.escrow.operations.World.Player;
import dev.escrow.testing.Fault;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an export carries to another table. */
class MoveTest {
  private final World old = new World(7);
  private final World fresh = new World();

  /** Without the fields and the part of each revision that release 0.1.0 did not write. */
  static String asFirstReleaseWroteIt(String export) {
    return export
        .replaceAll("(?m)^ *\"(record|inboxMigrations)\": .*\n", "")
        .replaceAll("(evision\": \"\\w+)\\.[\\w-]+", "$1")
        .replaceAll("(?s),\\s*\"otherTransactions\".*", "}");
  }

  private static Outcome redeem(World world, String key, String receipt) {
    return world.game.players().shared(key).redeem(receipt, it -> it.plus(5)).join();
  }

  private String exportAll() {
    old.pass(Duration.ofSeconds(1));
    return World.written(out -> old.admin.exportStore("players", out));
  }

  private void play() {
    redeem(old, "alice", "order");
    old.game.sell("first", "alice", "bob");
    old.game.sell("second", "bob", "alice");
    old.mail("alice", "prize", "cup");
  }

  private static void assertMoved(World world) {
    assertThat(world.historyIds("alice")).hasSize(4).endsWith("second", "first", "order");
    assertThat(world.historyIds("bob")).hasSize(3).endsWith("second", "first");
    assertThat(redeem(world, "alice", "order")).isInstanceOf(Outcome.Duplicate.class);
    assertThat(world.game.sell("first", "alice", "bob")).isInstanceOf(Outcome.Duplicate.class);
    world.mail("alice", "prize", "cup");
    assertThat(world.waitingMail("alice")).hasSize(1);
    assertThat(world.game.saved("alice").coins()).isEqualTo(105);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void usedIdsReceiptsAndHistoryComeAlong(boolean firstRelease) {
    play();
    String export = firstRelease ? asFirstReleaseWroteIt(exportAll()) : exportAll();

    assertThat(fresh.importText(export, true)).containsOnly(WRITTEN);

    assertMoved(fresh);
    assertThat(fresh.importText(export, true)).containsOnly(UNCHANGED);
    assertThat(fresh.admin.transaction("first").join().orElseThrow().memo())
        .contains("memo of first");
  }

  @Test
  void aMoveThatStopsAtAnyCallNeverFreesAReceiptAndCanBeRunAgain() {
    play();
    String export = exportAll();
    int call = 0;
    for (boolean hit = true; hit; call++) {
      World each = new World();
      hit =
          each.interrupt(
              call,
              Fault.CRASH_AFTER,
              admin -> admin.importFrom(World.file(export), true, it -> {}));

      if (each.game.players().view("alice").join().isPresent()) {
        assertThat(each.admin.receipt("order").join()).isPresent();
      }
      assertThat(each.importText(export, true)).isSubsetOf(WRITTEN, UNCHANGED);
      assertMoved(each);
    }
    assertThat(call).isGreaterThan(20);
  }

  @Test
  void idsThatAreInNoHistoryStayUsedToo() {
    redeem(old, "alice", "order-of-erased");
    old.admin.erase(id("alice")).join();
    old.game.save("bob", it -> it);
    old.game
        .server()
        .escrow()
        .atomic(old.game.players().shared("bob"))
        .id("look")
        .run(tx -> {})
        .join();

    fresh.importText(exportAll(), true);

    assertThat(redeem(fresh, "alice", "order-of-erased").applied()).isFalse();
    assertThat(fresh.admin.transaction("look").join())
        .isEqualTo(old.admin.transaction("look").join());
  }

  @Test
  void oneProfileBringsItsReceiptsEvenOverANewcomerWithItsKey() {
    play();
    fresh.game.save("alice", it -> it);

    assertThat(fresh.importText(old.export("alice"), true)).containsOnly(WRITTEN);

    assertThat(redeem(fresh, "alice", "order")).isInstanceOf(Outcome.Duplicate.class);
  }

  @Test
  void anImportIntoTheSameTableBringsBackNothingThatAnErasureRedacted() {
    play();
    String export = old.export("alice").replace(": 105", ": 999");
    old.admin.erase(id("bob")).join();

    assertThat(old.importText(export, false)).containsExactly(WRITTEN);

    assertThat(old.tableButTombstones().toString()).doesNotContain("bob");
  }

  private static ProfileStore<Player> migrated(World world) {
    return World.store(world.cluster.start("new"), "players")
        .mail(Gift.class, (player, gift) -> player.with(gift.item()))
        .migration("loud", profile -> {}, gift -> gift.put("item", gift.get("item").asText() + "!"))
        .build();
  }

  @Test
  void eachMessageKeepsItsSendersMigrationsThroughAnEditAndAMove() {
    old.mail("alice", "one", "old");
    migrated(old).send("alice", "two", new Gift("new!")).join();
    String swapped =
        World.edit(
            old.export("alice"),
            alice -> {
              ArrayNode inbox = alice.withArray("/inbox");
              inbox.add(inbox.remove(0)).addObject().put("item", "added!");
            });
    assertThat(old.importText(swapped, false)).containsExactly(WRITTEN);

    fresh.importText(exportAll(), true);

    Profile<Player> alice = migrated(fresh).load("alice").join();
    fresh.pass(Duration.ofSeconds(2));
    assertThat(alice.get().items()).containsExactly("new!", "old!", "added!");
  }
}
