package dev.escrow.operations;

import static dev.escrow.admin.Imported.Status.CHANGED;
import static dev.escrow.admin.Imported.Status.LOCKED;
import static dev.escrow.admin.Imported.Status.UNCHANGED;
import static dev.escrow.admin.Imported.Status.WRITTEN;
import static dev.escrow.operations.World.id;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Profile;
import dev.escrow.admin.Imported;
import dev.escrow.error.InvalidDataException;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Gift;
import dev.escrow.operations.World.Player;
import dev.escrow.storage.Item;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest {
  private final World world = new World();
  private final Game game = world.game;

  private static String richer(String export) {
    return export.replaceFirst("\"coins\": \\d+", "\"coins\": 999");
  }

  private String editedExport() {
    game.save("alice", it -> it.with("épée"));
    return richer(world.export("alice"));
  }

  @Test
  void anEditIsStoredThoughThePlayerHasLoggedInSince() {
    String edited = editedExport();
    game.load("alice").release().join();

    assertThat(world.importText(edited, false)).containsExactly(WRITTEN);
    assertThat(world.importText(edited, false)).containsExactly(UNCHANGED);
    assertThat(game.load("alice").get()).isEqualTo(new Player(999, List.of("épée")));
  }

  @Test
  void aProfileThatHasChangedOrBeenErasedIsReplacedOnlyOnRequest() {
    String edited = editedExport();
    game.save("alice", it -> it.plus(1));
    assertThat(world.importText(edited, false)).containsExactly(CHANGED);
    assertThat(game.saved("alice").coins()).isEqualTo(101);

    world.admin.erase(id("alice")).join();
    assertThat(world.importText(edited, false)).containsExactly(Imported.Status.GONE);
    assertThat(world.tableButTombstones()).isEmpty();

    assertThat(world.importText(edited, true)).containsExactly(WRITTEN);
    assertThat(game.saved("alice").coins()).isEqualTo(999);
  }

  @Test
  void aLiveSessionIsNeverOverwrittenOrDisturbed() {
    String edited = editedExport();
    Profile<Player> alice = game.load("alice");

    assertThat(world.importText(edited, true)).containsExactly(LOCKED);

    alice.update(it -> it.plus(1)).join();
    alice.release().join();
    assertThat(game.saved("alice").coins()).isEqualTo(101);
  }

  @Test
  void aTradeThatCommittedButNeverSettledCountsAsAChangeAndStaysInTheHistory() {
    String beforeTrade = editedExport();
    world.crashInSale(Fault.CRASH_AFTER, "sale", "bob", "alice");

    assertThat(world.importText(beforeTrade, false)).containsExactly(CHANGED);
    assertThat(world.importText(richer(world.export("alice")), false)).containsExactly(WRITTEN);

    assertThat(game.saved("alice")).isEqualTo(new Player(999, List.of("épée", "sword")));
    assertThat(world.historyIds("alice")).hasSize(2).endsWith("sale");
  }

  @Test
  void aCommitThatArrivesAfterTheImportAppliesToNeitherParty() {
    String edited = editedExport();
    Game doomed = world.start("doomed");
    Injection commit = doomed.server().storage().next(Step.DECIDE).inject(Fault.HOLD);
    doomed.sell("sale", doomed.load("alice"), doomed.load("bob"), "épée");
    world.reach(commit);
    doomed.server().kill();

    assertThat(world.importText(edited, false)).containsExactly(WRITTEN);
    commit.lift();
    world.pass(Duration.ofSeconds(1));

    assertThat(game.load("bob").get().items()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"CRASH_BEFORE", "CRASH_AFTER", "DISCONNECT", "DUPLICATE"})
  void aLargeImportIsAllOrNothingWhicheverCallFails(Fault.Kind kind) {
    String before = World.noise(70_000, 1);
    String after = World.noise(600_000, 2);
    int call = 0;
    for (boolean hit = true; hit; call++) {
      World each = new World();
      each.game.save("alice", it -> it.with(before));
      byte[] file = each.export("alice").replace(before, after).getBytes(UTF_8);

      hit =
          each.interrupt(
              call,
              new Fault(kind, Duration.ofMillis(50)),
              admin -> admin.importFrom(() -> new ByteArrayInputStream(file), false, it -> {}));

      assertThat(each.game.saved("alice").items().get(0)).isIn(before, after);
      assertThat(each.importBytes(file, false)).containsAnyOf(WRITTEN, UNCHANGED);
      each.game.save("alice", it -> it);
      assertThat(each.game.saved("alice").items()).containsExactly(after);
      each.pass(Duration.ofSeconds(1));
      assertThat(each.items("", "chunk#")).hasSize(2);
    }
    assertThat(call).isGreaterThan(8);
  }

  @Test
  void aRepairDuringALargeImportLeavesItsChunksAlone() {
    String large = World.noise(200_000, 1);
    byte[] file = editedExport().replace("épée", large).getBytes(UTF_8);
    World.Operator importer = world.operator();
    Injection head = importer.machine().storage().next(Step.PREPARE).inject(Fault.HOLD);
    var importing =
        importer.admin().importFrom(() -> new ByteArrayInputStream(file), false, it -> {});
    world.reach(head);

    world.admin.repair(finding -> {}).join();
    head.lift();
    importing.join();

    assertThat(game.saved("alice").items()).containsExactly(large);
  }

  @Test
  void anOverwriteWhoseReplyIsLostDoesNotUndoThePlayThatFollowedIt() {
    byte[] file = editedExport().getBytes(UTF_8);
    Injection lost = world.operator.machine().storage().next(Step.DECIDE).inject(Fault.LOSE_REPLY);
    var importing = world.admin.importFrom(() -> new ByteArrayInputStream(file), true, it -> {});
    world.reach(lost);
    game.save("alice", it -> it.plus(-900));

    importing.join();

    assertThat(game.saved("alice").coins()).isEqualTo(99);
  }

  @Test
  void anInboxIsWrittenOnlyIfItWasEdited() {
    game.save("alice", it -> it);
    game.players().send("alice", "one", new Gift("cup")).join();
    String export = richer(world.export("alice"));
    game.players().send("alice", "two", new Gift("hat")).join();

    assertThat(world.importText(export, false)).containsExactly(WRITTEN);
    assertThat(world.importText(export.replace("cup", "mug"), false))
        .containsExactly(CHANGED, CHANGED);
    assertThat(world.importText(world.export("alice").replace("cup", "mug"), false))
        .containsExactly(UNCHANGED, WRITTEN);

    Profile<Player> alice = game.load("alice");
    world.pass(Duration.ofSeconds(1));
    assertThat(alice.get().items()).containsExactly("mug", "hat");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileAsAnEditorSavesItGivesTheSameResult(String charset) {
    String saved =
        "\uFEFF"
            + editedExport()
                .replace("\"épée\"", "\"épée\", // ticket 12")
                .replace("  ", "\t")
                .replace("\n", "\r\n");

    world.importBytes(saved.getBytes(Charset.forName(charset)), false);

    assertThat(game.saved("alice")).isEqualTo(new Player(999, List.of("épée")));
  }

  @Test
  void sortedKeysAndRespelledNumbersAreNoEditAndTheRealEditsAreListed() {
    game.save("alice", it -> it.with("axe").with("bow").with("cup"));
    String respelled =
        world
            .export("alice")
            .replaceFirst("(?s)\"coins\": 100,(.*?])", "$1, \"coins\": 1.0e2")
            .replace("\"format\": 1", "\"format\": 1.0");
    assertThat(world.importText(respelled, false)).containsExactly(UNCHANGED);

    byte[] edited = respelled.replace("1.0e2", "150.0").replace("\"axe\",", "").getBytes(UTF_8);
    List<String> changes = new ArrayList<>();
    world
        .admin
        .importFrom(
            () -> new ByteArrayInputStream(edited), false, it -> changes.addAll(it.changes()))
        .join();

    assertThat(changes)
        .containsExactly("data.coins: 100 -> 150", "data.items[0]: \"axe\" -> (none)");
    assertThat(game.load("alice").get()).isEqualTo(new Player(150, List.of("bow", "cup")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "coins": 100    | "coins": 1 0         | line 22: Unexpected character
          "coins": 100    | "coins": NaN         | line 22: Non-standard token 'NaN'
          "coins": 100    | "coins":1, "coins":2 | line 22: Duplicate field 'coins'
          "key": "bob"    | "kee": "bob"         | line 17: a profile has no field "kee"
          "key": "bob"    | "key": 7             | line 17: expected text
          "key": "bob"    | "key": ""            | line 17: the key must be
          "key": "bob",   |                      | line 15: the profile that starts here has no "key"
          "key": "bob"    | "key": "alice"       | line 15: players/"alice" is in the file twice
          "format": 1     | "format": 2          | line 2: this version of Escrow reads only format 1
          "format": 1,    |                      | line 28: the export ends without "format"
          """)
  void aBadFileChangesNothingAndTheMessageGivesTheLine(String good, String bad, String message) {
    String profile =
        """
        {
          "store": "players",
          "key": "%s",
          "owners": [],
          "migrations": [],
          "data":
          {
            "coins": %d,
            "items": []
          }
        }
        """;
    String file =
        "{\n\"format\": 1,\n\"profiles\": [\n%s,%s]\n\n}"
            .formatted(profile.formatted("alice", 5), profile.formatted("bob", 100));

    assertRefused(file.replace(good, bad == null ? "" : bad).getBytes(UTF_8), message);
    assertThat(world.importText(file, false)).containsExactly(WRITTEN, WRITTEN);
  }

  @Test
  void aFileThatIsCutShortTooDeepTooLargeOrNotUnicodeIsRefused() {
    String edited = editedExport();

    assertRefused(new byte[0], "line 1: expected an export");
    assertRefused(edited.substring(0, edited.length() - 3).getBytes(UTF_8), "end-of-input");
    assertRefused((edited + edited).getBytes(UTF_8), "more after the end");
    assertRefused(edited.replace(": 999", ":" + "[".repeat(5000)).getBytes(UTF_8), "line 14: ");
    assertRefused(edited.replace(": 999", ": 1e99999999999").getBytes(UTF_8), "line 5: ");
    assertRefused(edited.replace("épée", "x".repeat(5 << 20)).getBytes(UTF_8), "larger than");
    assertRefused(edited.getBytes(StandardCharsets.ISO_8859_1), "line 16: Invalid UTF-8");
  }

  private void assertRefused(byte[] file, String message) {
    List<Item> before = world.table();
    assertThatThrownBy(() -> world.importBytes(file, true))
        .hasCauseInstanceOf(InvalidDataException.class)
        .hasMessageContaining(message);
    assertThat(world.table()).isEqualTo(before);
  }
}
