package dev.escrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.Profile;
import dev.escrow.cli.Game.Gift;
import dev.escrow.cli.Game.Player;
import dev.escrow.cli.Sandbox.Run;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the jar as a process. Each start takes a second or two, so a test checks several things. */
class CommandsIT {
  @TempDir static Path home;
  private static Sandbox sandbox;

  private String table;

  @BeforeAll
  static void start() {
    sandbox = new Sandbox(home, Sandbox.QUICK_START);
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @BeforeEach
  void nameTable(TestInfo test) {
    table = test.getTestMethod().orElseThrow().getName();
  }

  private Game game() {
    return new Game(sandbox.storage(table), Duration.ZERO);
  }

  private Run run(String... arguments) {
    return sandbox.run(table, arguments);
  }

  @Test
  void aMissingTableIsNamedAndThenCreated() {
    Run missing = run("show", "players", "alice");

    assertThat(missing.ending(Exit.FAILED)).isEmpty();
    assertThat(missing.err()).contains(table, "no such table").hasLineCount(1);
    assertThat(run("create-table").ending(Exit.DONE)).contains("is ready");
    assertThat(sandbox.storage(table).verify()).succeedsWithin(Duration.ofMinutes(1));
  }

  @Test
  void showSaysThatAProfileWasDeletedUntilItHasDataAgain() throws IOException {
    try (Game game = game()) {
      var bob = game.players.shared("bob");
      bob.updateAndSave(it -> it).join();
      game.server.escrow().atomic(bob).run(tx -> tx.delete(bob)).join();

      String time = run("--json", "show", "players", "bob").json().get("deleted").textValue();
      assertThat(time).isNotNull();
      assertThat(run("show", "players", "bob").ending(Exit.DONE))
          .containsPattern("deleted +" + time);

      bob.updateAndSave(it -> it).join();
      assertThat(run("show", "players", "bob").ending(Exit.DONE)).doesNotContain("deleted");
    }
  }

  @Test
  void supportFollowsASwordAndPlayersTextStaysText() throws IOException {
    try (Game game = game()) {
      game.sell("offer-1", "first", "@alice", "bøb");
      game.sell("offer-2", "\u001b[2J\u202e", "@alice", "bøb");
      game.players.send("bøb", "prize", new Gift("cup\u009b")).join();

      assertThat(run("show", "players", "bøb").ending(Exit.DONE))
          .contains("players/\"bøb\"", "\"coins\": 40", "{\"item\":\"cup\\u009B\"}");
      String newest = run("history", "players", "@alice", "--limit", "1").ending(Exit.DONE);
      assertThat(newest)
          .containsPattern("transaction +\"offer-2\" +players/\"bøb\"")
          .contains("\\u001B[2J\\u202E");
      String cursor = newest.substring(newest.indexOf('\'') + 1, newest.lastIndexOf('\''));
      JsonNode older = run("--json", "history", "players", "@alice", "--cursor", cursor).json();
      assertThat(older.findValuesAsText("id")).containsExactly("offer-1");
      assertThat(run("transaction", "offer-1").ending(Exit.DONE))
          .contains("\"first\"", "players/\"@alice\", owned by \"@alice\"", "/coins: 100 -> 130");
      assertThat(newest).contains("/coins: 130 -> 160").doesNotContain("/coins: 70 -> 40");
      JsonNode trail =
          run("--json", "history", "players", "@alice", "--find", "sword", "--follow").json();
      assertThat(trail.findValuesAsText("id")).containsExactly("offer-1");
      assertThat(trail.at("/entries/0/parties/1/changes/list/1/after").textValue())
          .isEqualTo("sword");
      assertThat(run("history", "players", "bøb", "--find", "cup").ending(Exit.DONE))
          .contains("/letters/0: joined", "\\u009B");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "show players nobody",
        "history players nobody",
        "transaction nobody",
        "export players nobody --output nobody.json",
        "erase --owner nobody",
        "unlock players nobody"
      })
  void aWrongKeyIsNotFound(String command) {
    sandbox.storage(table).createTable().join();

    Run run = run(command.split(" "));

    assertThat(run.ending(Exit.NOT_FOUND)).isEmpty();
    assertThat(run.err()).contains("found no", "\"nobody\"");
    assertThat(home.resolve("nobody.json")).doesNotExist();
  }

  @Test
  void anEditedExportIsImportedButNotABadOrAStaleOne() throws IOException {
    try (Game game = game()) {
      game.sell("offer", "", "alice", "bob");
      run("export", "players", "bob", "--output", "bob.json").ending(Exit.DONE);
      String export = Files.readString(home.resolve("bob.json"));
      Files.writeString(home.resolve("bob.json"), export.replace(": 70", ": 75"));
      Files.writeString(home.resolve("bad.json"), export.replace(": 70", ": seventy"));
      Files.writeString(home.resolve("stale.json"), export);

      Run bad = run("import", "bad.json", "--yes");
      assertThat(bad.ending(Exit.BAD_FILE)).isEmpty();
      assertThat(bad.err()).contains("line 14").hasLineCount(1);
      assertThat(game.saved("bob").coins()).isEqualTo(70);

      Run asked = sandbox.run(table, Map.of(), "yes\n", "import", "bob.json", "--json");
      assertThat(asked.err()).contains("would be written", "data.coins: 70 -> 75");
      assertThat(asked.json().get("status").asText()).isEqualTo("WRITTEN");
      assertThat(run("import", "stale.json", "--yes").ending(Exit.REFUSED)).contains("--overwrite");
      assertThat(game.saved("bob").coins()).isEqualTo(75);
    }
  }

  @Test
  void anOwnerIsExportedAndThenErasedOnceConfirmed() throws IOException {
    try (Game game = game()) {
      byte[] noise = new byte[500_000];
      new SplittableRandom(1).nextBytes(noise);
      Profile<Player> alice = game.players.load("alice", Set.of("account-7")).join();
      alice.update(it -> new Player(0, List.of(Base64.getEncoder().encodeToString(noise)))).join();
      game.sell("offer-of-alice", "sold by alice", alice, game.players.load("bob").join());
      game.players.send("alice", "prize", new Gift("cup")).join();

      JsonNode export = run("export", "--owner", "account-7").json();
      assertThat(export.at("/profiles/0/data/coins").asLong()).isEqualTo(30);
      Run unconfirmed = run("erase", "--owner", "account-7");
      assertThat(unconfirmed.ending(Exit.REFUSED)).isEmpty();
      assertThat(unconfirmed.err()).contains("Scanning", "Would erase players/\"alice\"");
      assertThat(game.rawScan()).contains("account-7", "chunk#");

      JsonNode done = run("erase", "--owner", "account-7", "--yes", "--json").json();

      assertThat(done.at("/erased/0/key").asText()).isEqualTo("alice");
      assertThat(game.rawScan())
          .contains("tombstone")
          .doesNotContain("-alice", "by alice", "account-7", "chunk#");
      assertThat(game.saved("bob")).isEqualTo(new Player(70, List.of("sword")));
    }
  }

  @Test
  void unlockEndsASessionWithoutLosingItsWork() {
    try (Game game = game()) {
      game.players.load("alice").join().update(it -> new Player(7, List.of())).join();

      assertThat(run("unlock", "players", "alice").ending(Exit.DONE)).contains("has let go");

      assertThat(game.saved("alice").coins()).isEqualTo(7);
    }
  }

  @Test
  void checkFindsWhatADeadServerLeftAndRepairsIt() {
    try (Game game = game()) {
      game.sell("offer", "", game.players.load("alice").join(), game.players.load("bob").join());
      game.server.kill();

      assertThat(run("check").ending(Exit.PROBLEMS))
          .contains("dead server", "dead lock", "dangling pending", "0 repaired, 5 left");
      assertThat(run("check", "--repair", "--json").ending(Exit.DONE))
          .contains("\"kind\":\"DEAD_LOCK\"", "\"repaired\":5,\"left\":0");
      assertThat(game.rawScan()).doesNotContain("pending", "server#");
    }
  }

  @Test
  void pruneDeletesOldTransactionsButNotInADryRun() throws IOException {
    try (Game game = new Game(sandbox.storage(table), Duration.ofDays(40))) {
      game.sell("old", "", "alice", "bob");
      game.close();

      assertThat(run("prune", "--older-than-days", "30", "--dry-run").ending(Exit.DONE))
          .containsPattern("transactions to delete +1");
      JsonNode done = run("prune", "--older-than-days", "30", "--yes", "--json").json();

      assertThat(done.get("transactions").asLong()).isEqualTo(1);
      assertThat(game.storage.scan("tx#", "", null).join().items()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"players -Vader", "players -V", "players -h", "--owner -hal -h"})
  void aKeyThatLooksLikeAnOptionIsNeverTakenForOne(String subject) {
    assertThat(run(("erase " + subject + " --yes").split(" ")).ending(Exit.USAGE)).isEmpty();
  }

  @Test
  void suchAKeyIsErasedAfterTwoDashesAndHelpStillWorks() {
    try (Game game = game()) {
      game.sell("offer", "", "-Vader", "bob");

      assertThat(run("erase", "--yes", "--", "players", "-Vader").ending(Exit.DONE))
          .contains("Erased");
      assertThat(run("erase", "--help").ending(Exit.DONE)).contains("--player-store");
    }
  }

  @Test
  void anOverwriteNamesTheTradeThatItWouldUndo() {
    try (Game game = game()) {
      game.sell("first", "", "alice", "bob");
      run("export", "players", "alice", "--output", "old.json").ending(Exit.DONE);
      game.sell("second", "", "alice", "bob");

      assertThat(run("import", "old.json", "--overwrite", "--yes").ending(Exit.REFUSED))
          .contains("--undo-transactions", "undoes transaction \"second\"");
      run("import", "old.json", "--overwrite", "--undo-transactions", "--yes").ending(Exit.DONE);
      assertThat(game.saved("alice").coins()).isEqualTo(130);
    }
  }

  @Test
  void aTradeAtThePromptIsNotUndone() {
    try (Game game = game()) {
      game.sell("first", "", "alice", "bob");
      run("export", "players", "alice", "--output", "prompt.json").ending(Exit.DONE);
      game.sell("second", "", "alice", "bob");

      Run run =
          sandbox.confirmAfter(
              () -> game.sell("third", "", "alice", "bob"),
              table,
              "import",
              "prompt.json",
              "--overwrite",
              "--undo-transactions");

      assertThat(run.ending(Exit.REFUSED)).contains("changed meanwhile");
      assertThat(game.saved("alice").coins()).isEqualTo(190);
    }
  }

  @Test
  void anErasureThatIsRefusedInPartListsWhatItDid() {
    try (Game game = game()) {
      game.players.load("knight", Set.of("account")).join().release().join();
      game.players.load("bank", Set.of("account", "bob")).join().save().join();
      game.server.storage().every(Step.POLL).inject(Fault.THROTTLE);

      assertThat(run("erase", "--owner", "account", "--yes", "--wait", "1").ending(Exit.REFUSED))
          .contains("Erased players/\"knight\"", "Left players/\"bank\"");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aResultThatCannotBeWrittenIsAFailure() {
    Run run = sandbox.runInto(Path.of("/dev/full"), table, "create-table", "--json");

    assertThat(run.exit()).isEqualTo(Exit.FAILED.code);
    assertThat(run.err()).contains("standard output");
  }

  @Test
  void itemsThatTheAdapterCannotReadAreSkippedOrReportedAndCanBeErasedOrReplaced() {
    try (Game game = game()) {
      game.sell("offer", "", "alice", "bob");
      run("export", "players", "bob", "--output", "good.json").ending(Exit.DONE);
      sandbox.putForeign(table, "settings", "theme");
      sandbox.putForeign(table, "profile#players#alice", "head");
      sandbox.putForeign(table, "profile#players#bob", "head");

      assertThat(run("check").ending(Exit.PROBLEMS)).contains("#alice", "#bob", "2 left");
      run("prune", "--older-than-days", "7", "--yes").ending(Exit.DONE);
      run("erase", "players", "alice", "--yes").ending(Exit.DONE);
      run("import", "good.json", "--overwrite", "--yes").ending(Exit.DONE);

      assertThat(game.saved("bob").coins()).isEqualTo(70);
      run("check").ending(Exit.DONE);
    }
  }

  @Test
  void theToolUsesOnlyThePublicApi() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/main/java/dev/escrow/cli"))) {
      assertThat(files)
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain("escrow.internal"));
    }
  }

  @Test
  void misuseIsExplainedInALineOrTwo() {
    Run unknown = run("show", "players", "alice", "--\u001b[2J");
    Run garbled = sandbox.run(table, Map.of("LC_ALL", "C"), "", "erase", "players", "bøb");

    assertThat(unknown.ending(Exit.USAGE)).isEmpty();
    assertThat(unknown.err()).contains("--\\u001B[2J", "escrow-cli show --help").hasLineCount(2);
    assertThat(garbled.ending(Exit.USAGE)).isEmpty();
    assertThat(garbled.err()).contains("LC_ALL");
  }

  @Test
  void aLoopbackEndpointIsAllThatIsContactedWhateverTheProfileSays() throws IOException {
    try (ServerSocketChannel other = ServerSocketChannel.open()) {
      other.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      other.configureBlocking(false);
      String url = "http://127.0.0.1:" + other.socket().getLocalPort();
      Path config =
          Files.writeString(
              home.resolve("roles"),
              """
              [profile base]
              aws_access_key_id = test
              aws_secret_access_key = test
              [profile ops]
              role_arn = arn:aws:iam::000000000000:role/ops
              source_profile = base
              """);
      Map<String, String> variables =
          Map.of("AWS_CONFIG_FILE", config.toString(), "AWS_ENDPOINT_URL", url, "http_proxy", url);
      String options = " --profile ops --region us-east-1 --endpoint-url " + sandbox.endpoint();

      Run run =
          sandbox.run("", variables, "", ("create-table --table " + table + options).split(" "));

      assertThat(run.ending(Exit.DONE)).contains(table);
      assertThat(other.accept()).isNull();
    }
  }
}
