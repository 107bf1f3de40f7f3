package dev.escrow.operations;

import static dev.escrow.admin.Imported.Status.CHANGED;
import static dev.escrow.admin.Imported.Status.UNCHANGED;
import static dev.escrow.admin.Imported.Status.WOULD_UNDO;
import static dev.escrow.admin.Imported.Status.WRITTEN;
import static dev.escrow.operations.World.id;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.admin.Admin;
import dev.escrow.admin.Imported;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Overwrite;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Player;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An import neither doubles nor loses an item, whatever has happened since the export. */
class ImportSafetyTest {
  private static final String SWORD = "{\"item\":\"sword\"}";

  private final World world = new World();
  private final Game game = world.game;

  private static String withASwordInTheMail(World world) {
    world.game.save("alice", it -> it);
    world.mail("alice", "prize", "sword");
    return world.export("alice");
  }

  private static String swordMovedToData(String export) {
    return World.edit(
        export,
        alice -> {
          alice.putArray("inbox");
          alice.withArray("/data/items").add("sword");
        });
  }

  private static List<String> undone(List<Imported> results) {
    return results.stream()
        .flatMap(it -> it.undone().stream())
        .map(it -> it.id().orElseThrow())
        .toList();
  }

  @Test
  void aProfileIsNotWrittenIfItsEditedInboxHasChanged() {
    String moved = swordMovedToData(withASwordInTheMail(world));
    world.mail("alice", "later", "cup");

    assertThat(world.importText(moved, false)).containsExactly(CHANGED, CHANGED);
    assertThat(undone(world.importing(moved, Overwrite.UPDATES))).containsExactly("later");

    world.visit("alice");
    assertThat(game.saved("alice").items()).containsExactly("sword", "cup");
  }

  @Test
  void anInboxIsNotWrittenIfItsProfileHasTradedItselfIntoTheEditedState() {
    game.save("alice", it -> it.with("gem"));
    String moved =
        World.edit(
            world.export("alice"),
            alice -> {
              alice.withObject("/data").put("coins", 130).putArray("items");
              alice.putArray("inbox").addObject().put("item", "gem");
            });
    game.sell("sale", "alice", "bob");

    assertThat(world.importText(moved, false)).containsExactly(CHANGED, CHANGED);
    assertThat(world.waitingMail("alice")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"CRASH_BEFORE", "CRASH_AFTER", "DISCONNECT", "DUPLICATE"})
  void aProfileAndItsInboxChangeTogetherWhicheverCallFails(Fault.Kind kind) {
    int call = 0;
    for (boolean hit = true; hit; call++) {
      World each = new World();
      String moved = swordMovedToData(withASwordInTheMail(each));

      hit =
          each.interrupt(
              call,
              new Fault(kind, Duration.ofMillis(50)),
              admin -> admin.importFrom(World.file(moved), false, it -> {}));

      assertThat(each.game.saved("alice").items().size() + each.waitingMail("alice").size())
          .isOne();
      assertThat(each.importText(moved, false)).isSubsetOf(WRITTEN, UNCHANGED);
      each.visit("alice");
      assertThat(each.game.saved("alice").items()).containsExactly("sword");
    }
    assertThat(call).isGreaterThan(10);
  }

  @Test
  void anImportIsOneEntryInBothHistoriesAndLeavesNoPresenceBehind() {
    world.importText(swordMovedToData(withASwordInTheMail(world)), false);

    LedgerEntry entry = world.admin.history(id("alice"), 9, null).join().entries().get(0);

    assertThat(entry.kind()).isEqualTo(LedgerEntry.Kind.IMPORT);
    assertThat(world.admin.inboxHistory(id("alice"), 1, null).join().entries())
        .containsExactly(entry);
    assertThat(world.items("server#operator", "")).isEmpty();
  }

  @Test
  void aDeletedInboxFieldIsRefusedRatherThanIgnored() {
    String moved =
        World.edit(swordMovedToData(withASwordInTheMail(world)), it -> it.remove("inbox"));

    assertThatThrownBy(() -> world.importText(moved, false)).hasMessageContaining("\"inbox\": []");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theUneditedFileUndoesAnInboxEditOrAClaim(boolean byClaim) {
    String original = withASwordInTheMail(world);
    if (byClaim) {
      world.visit("alice");
    } else {
      world.importText(swordMovedToData(original), false);
    }

    assertThat(world.importText(original, true)).containsExactly(WRITTEN, WRITTEN);

    assertThat(game.saved("alice").items()).isEmpty();
    assertThat(world.waitingMail("alice")).containsExactly(SWORD);
  }

  @Test
  void aFileWithOnlyMailCannotUndoAClaimWithoutNamingIt() {
    world.mail("alice", "prize", "sword");
    String onlyMail = world.export("alice");
    world.visit("alice");

    assertThat(world.importText(onlyMail, true)).containsExactly(WOULD_UNDO);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aMessageThatIsClaimedDuringAnExportIsInItOnce(int slowRead) {
    withASwordInTheMail(world);
    Injection slow =
        world.operator.machine().storage().next(Step.READ).skip(slowRead).inject(Fault.HOLD);
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    var exporting = world.admin.export(id("alice"), json);
    world.reach(slow);
    world.visit("alice");
    slow.lift();
    exporting.join();

    String withoutLedger =
        World.edit(json.toString(UTF_8), it -> it.remove(List.of("history", "inboxHistory")));
    assertThat(withoutLedger).containsOnlyOnce("sword");
  }

  @Test
  void anOverwriteKeepsMailThatHasOnlyArrivedSince() {
    String original = withASwordInTheMail(world);
    game.players().shared("alice").updateAndSave(it -> it.plus(1)).join();
    world.mail("alice", "later", "cup");

    assertThat(world.importText(original, true)).containsExactly(WRITTEN);
    assertThat(world.waitingMail("alice")).hasSize(2);
  }

  @Test
  void anOverwriteNamesMailThatCameAndWasClaimedSince() {
    game.save("alice", it -> it);
    String original = world.export("alice");
    world.mail("alice", "prize", "sword");
    world.visit("alice");

    List<Imported> results = world.importing(original, Overwrite.UPDATES);

    assertThat(results).extracting(Imported::status).containsOnly(WOULD_UNDO);
    assertThat(undone(results)).containsExactly("prize");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOverwriteNamesTheTransactionsThatItWouldUndoAndNeedsLeaveToDoSo(boolean firstRelease) {
    game.save("alice", it -> it.with("gem").with("gem"));
    game.sell("before", "alice", "bob");
    game.save("alice", it -> it.with("gem"));
    String export = world.export("alice");
    String yesterdays = firstRelease ? MoveTest.asFirstReleaseWroteIt(export) : export;
    game.sell("sale", "alice", "bob");
    game.players().shared("alice").redeem("order", it -> it.plus(5)).join();

    List<Imported> refused = world.importing(yesterdays, Overwrite.UPDATES);

    assertThat(refused).extracting(Imported::status).containsExactly(WOULD_UNDO);
    assertThat(undone(refused)).containsExactly("order", "sale");
    assertThat(game.saved("alice").items()).isEmpty();
    assertThat(undone(world.importing(yesterdays, Overwrite.TRANSACTIONS)))
        .containsExactly("order", "sale");
    assertThat(game.saved("alice").items()).containsExactly("gem");
  }

  @Test
  void anOverwriteDoesNotDropMailThatWasSentWithNoId() {
    String original = withASwordInTheMail(world);
    world.visit("alice");
    game.server()
        .escrow()
        .atomic(game.players().shared("bob"))
        .run(tx -> tx.send(game.players(), "alice", new World.Gift("cup")))
        .join();

    assertThat(world.importText(original, true)).containsOnly(WOULD_UNDO);
    assertThat(world.waitingMail("alice")).hasSize(1);
  }

  @Test
  void aDeletedProfilesTradesStopAnOverwriteForAsLongAsTheLedgerHasThem() {
    game.save("alice", it -> it.with("gem"));
    String old = world.export("alice");
    game.sell("sale", "alice", "bob");
    var alice = game.players().shared("alice");
    game.server().escrow().atomic(alice).run(tx -> tx.delete(alice)).join();
    game.server().close();
    world.pass(Duration.ofDays(8));
    world.admin.prune(Duration.ofDays(180)).join();

    assertThat(undone(world.importing(old, Overwrite.UPDATES))).contains("sale");
  }

  @Test
  void aTradeThatHasBeenPrunedSinceStillStopsAnOverwrite() {
    game.save("alice", it -> it.with("gem"));
    String old = world.export("alice");
    game.sell("sale", "alice", "bob");
    game.server().close();
    world.pass(Duration.ofDays(8));
    world.admin.prune(Admin.SHORTEST_RETENTION).join();

    assertThat(world.importing(old, Overwrite.UPDATES))
        .singleElement()
        .matches(it -> it.status() == WOULD_UNDO && it.undoneUnlisted());
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void aFileIsRefusedOnceWhatItAddedIsGoneAgain(boolean firstRelease, boolean byTrade) {
    game.players().shared("alice").redeem("order", it -> it.plus(5)).join();
    String export = world.export("alice");
    String gift =
        World.edit(
            firstRelease ? MoveTest.asFirstReleaseWroteIt(export) : export,
            alice -> alice.withArray("/data/items").add("sword"));
    assertThat(world.importText(gift, false)).containsExactly(WRITTEN);
    var alice = game.players().shared("alice");
    var bob = game.players().shared("bob");
    if (byTrade) {
      game.server()
          .escrow()
          .atomic(alice, bob)
          .run(
              tx -> {
                tx.update(alice, it -> it.without("sword"));
                tx.update(bob, it -> it.with("sword"));
              })
          .join();
    } else {
      alice.updateAndSave(it -> it.without("sword")).join();
    }

    assertThat(world.importText(gift, false)).containsExactly(CHANGED);
    assertThat(game.saved("alice").items()).isEmpty();
  }

  @Test
  void aTradeBetweenTheReadAndTheLockIsNotUndone() {
    game.save("alice", it -> it.with("gem"));
    String edited = world.export("alice").replace(": 100", ": 999");
    Injection lock = world.operator.machine().storage().next(Step.ACQUIRE).inject(Fault.HOLD);
    List<Imported> results = new ArrayList<>();
    var importing =
        world.admin.importFrom(World.file(edited), Overwrite.TRANSACTIONS, results::add);
    world.reach(lock);
    game.sell("sale", "alice", "bob");
    lock.lift();
    importing.join();

    assertThat(results).extracting(Imported::status).containsExactly(CHANGED);
    assertThat(game.saved("alice")).isEqualTo(new Player(130, List.of()));
  }

  @Test
  void anImportThatMayNotDecideEndsWithAFailure() {
    game.save("alice", it -> it);
    String edited = world.export("alice").replace(": 100", ": 999");
    world.operator.machine().storage().every(Step.DECIDE).inject(Fault.THROTTLE);

    assertThatThrownBy(() -> world.importText(edited, false))
        .hasCauseInstanceOf(OutcomeUnknownException.class);
    assertThat(game.load("alice").get().coins()).isEqualTo(100);
  }

  @Test
  void thePreviewListsEveryEditAndNothingThatOnlyShifted() {
    List<String> items = IntStream.range(0, 60).mapToObj(n -> "item-" + n).toList();
    game.save("alice", it -> new Player(100, items));
    String shifted =
        World.edit(
            world.export("alice"),
            alice -> {
              alice.withArray("/data/items").add("sword").remove(0);
              alice.withArray("/data/items").set(40, "crown");
            });

    assertThat(world.importing(shifted, Overwrite.NOTHING).get(0).changes())
        .containsExactly(
            "data.items[0]: \"item-0\" -> (none)",
            "data.items[40]: \"item-41\" -> \"crown\"",
            "data.items[59]: (none) -> \"sword\"");
    String renamed = world.export("alice").replace("item-", "thing-");
    assertThat(world.importing(renamed, Overwrite.NOTHING).get(0).changes()).hasSize(58);
  }

  @Test
  void thePreviewShowsAnEditInsideAnElementOrFarIntoAText() {
    String story = "x".repeat(1000);
    game.save("alice", it -> it.with(story + "end"));
    world.mail("alice", "prize", "cup");
    String edited = world.export("alice").replace("xend", "xEND").replace("cup", "mug");

    List<Imported> results = world.importing(edited, Overwrite.NOTHING);

    assertThat(results.get(0).changes()).singleElement().asString().contains("xend", "xEND");
    assertThat(results.get(1).changes()).containsExactly("inbox[0].item: \"cup\" -> \"mug\"");
  }
}
