package dev.escrow.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.cli.Game.Player;
import dev.escrow.cli.Sandbox.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the jar as a process. Each start takes a second or two, so a test checks several things. */
class GoingBackIT {
  @TempDir static Path home;
  private static Sandbox sandbox;

  @BeforeAll
  static void start() {
    sandbox = new Sandbox(home, Sandbox.QUICK_START);
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  private static ProfileStore<Player> heroesOf(Game game) {
    return game.server
        .escrow()
        .store("heroes", Player.class)
        .template(new Player(100, List.of()))
        .keepHistory(Duration.ofDays(14))
        .allowRemoteTransactions()
        .build();
  }

  private static void setCoins(ProfileStore<Player> heroes, String key, long coins) {
    heroes.shared(key).updateAndSave(it -> new Player(coins, it.items())).join();
  }

  @Test
  void aListIsRestoredWithADryRunAReportAndASafeRerun() throws IOException {
    try (Game game = new Game(sandbox.storage("incident"), Duration.ofHours(3))) {
      ProfileStore<Player> heroes = heroesOf(game);
      Map.of("ann", 100, "bob", 100, "cy", 10)
          .forEach((key, coins) -> setCoins(heroes, key, coins));
      String time = Instant.now().minus(Duration.ofHours(1)).toString();
      game.server.skewClock(Duration.ZERO);
      List.of("bob", "cy").forEach(key -> setCoins(heroes, key, 1_000_000));
      game.sell("fair", "", heroes.shared("ann"), heroes.shared("bob"));
      game.sell("dear", "", heroes.shared("ann"), heroes.shared("cy"));
      Profile<Player> online = heroes.load("bob").join();
      Files.writeString(home.resolve("keys.txt"), "\uFEFFbob\r\n\r\ncy\r\nbob\r\n");
      String restore = "restore heroes --keys keys.txt --quantity /coins --to " + time;

      assertThat(
              run("incident", "show heroes cy --json --at " + time)
                  .json()
                  .at("/data/coins")
                  .asLong())
          .isEqualTo(10);
      assertThat(run("incident", restore + " --dry-run").ending(Exit.REFUSED))
          .contains(
              "heroes/\"bob\": would be restored",
              "/coins: 999970 -> 70",
              "conflict in \"dear\" with heroes/\"ann\": /coins: 1000000 -> 999970: it would fall below zero",
              "In all: 1 would be restored; 1 refused for conflicts");
      assertThat(online.get().coins()).isEqualTo(999_970);

      Run first = run("incident", restore + " --yes --json");
      assertThat(first.ending(Exit.REFUSED)).hasLineCount(3).contains("\"kind\":\"NEGATIVE\"");
      assertThat(first.err()).contains("Restoring: 1 of 2 profiles");
      assertThat(online.update(it -> new Player(it.coins() + 5, it.items())).join().coins())
          .isEqualTo(75);

      assertThat(run("incident", restore + " --yes --accept-conflicts").ending(Exit.DONE))
          .contains("In all: 1 restored; 1 already restored");
      assertThat(online.get().coins()).isEqualTo(75);
      assertThat(heroes.view("cy").join().orElseThrow().value())
          .isEqualTo(new Player(10, List.of("sword")));
    }
  }

  @Test
  void aScamIsUndoneOnce() {
    try (Game game = new Game(sandbox.storage("scam"), Duration.ZERO)) {
      game.sell("scam", "", "ann", "bob");
      setCoins(game.players, "ann", 200);

      assertThat(run("scam", "undo scam").ending(Exit.REFUSED)).contains("not named as a quantity");
      Run asked = sandbox.run("scam", Map.of(), "yes\n", "undo", "scam", "--quantity", "/coins");
      assertThat(asked.err()).contains("would be undone");
      assertThat(asked.ending(Exit.DONE)).contains("players/\"bob\"  /items/0: left \"sword\"");
      assertThat(run("scam", "undo scam --yes").ending(Exit.DONE)).contains("already undone");
      assertThat(run("scam", "undo scam --receipt").ending(Exit.NOT_FOUND)).isEmpty();
      assertThat(List.of(game.saved("ann").coins(), game.saved("bob").coins()))
          .containsExactly(170L, 100L);
    }
  }

  @Test
  void anAmbiguousTimeOrAnUnreadableListIsRefused() throws IOException {
    Files.writeString(home.resolve("wide.txt"), "bob\r\n", UTF_16);

    Run local = run("none", "restore heroes bob --to 2020-01-04T18:00");
    Run wide = run("none", "restore heroes --keys wide.txt --to 2020-01-04T18:00Z");

    assertThat(local.ending(Exit.USAGE) + local.err()).contains("with its offset");
    assertThat(wide.ending(Exit.BAD_FILE) + wide.err()).contains("is not UTF-8");
  }

  private static Run run(String table, String line) {
    return sandbox.run(table, line.split(" "));
  }
}
