package dev.escrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.SharedProfile;
import dev.escrow.cli.Game.Player;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Times the commands that scan, as whole processes with a small heap. It is no part of the usual
 * build: docs/cli.md gives the command.
 */
class ScanTimings {
  private static final int RUNS = 3;
  private static final int AT_ONCE = 50;

  @ParameterizedTest
  @ValueSource(ints = {1_000, 10_000})
  void time(int profiles, @TempDir Path home) throws IOException {
    try (Sandbox sandbox =
        new Sandbox(
            home, Stream.concat(Sandbox.QUICK_START.stream(), Stream.of("-Xmx96m")).toList())) {
      try (Game game = new Game(sandbox.storage("timed"), Duration.ZERO)) {
        for (int first = 0; first < profiles; first += 2 * AT_ONCE) {
          CompletableFuture.allOf(
                  IntStream.range(first / 2, first / 2 + AT_ONCE)
                      .mapToObj(pair -> trade(game, pair))
                      .toArray(CompletableFuture<?>[]::new))
              .join();
        }
      }
      for (String command :
          List.of(
              "export players player-7",
              "export --owner player-7",
              "export players --all --output all.json",
              "check")) {
        report(profiles, command, sandbox);
      }
      assertThat(new ObjectMapper().readTree(home.resolve("all.json").toFile()).get("profiles"))
          .hasSize(profiles);
    }
  }

  /** Gives two players about a kilobyte of items each, in one transaction. */
  private static CompletableFuture<?> trade(Game game, int pair) {
    SplittableRandom random = new SplittableRandom(pair);
    List<SharedProfile<Player>> both =
        List.of(
            game.players.shared("player-" + 2 * pair),
            game.players.shared("player-" + (2 * pair + 1)));
    Supplier<List<String>> items = () -> random.ints(60).mapToObj(n -> "item" + n).toList();
    return game.server
        .escrow()
        .atomic(both)
        .id("trade-" + pair)
        .run(tx -> both.forEach(player -> tx.set(player, new Player(pair, items.get()))));
  }

  private static void report(int profiles, String command, Sandbox sandbox) {
    double[] seconds = new double[RUNS];
    double[] cpu = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      Sandbox.Run finished = sandbox.run("timed", command.split(" "));
      finished.ending(Exit.DONE);
      cpu[run] = finished.cpu().toMillis() / 1e3;
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    Arrays.sort(cpu);
    System.out.printf(
        Locale.ROOT,
        "%,d profiles, %s: median %.1f s (%.1f to %.1f), processor %.1f s, load average %.1f%n",
        profiles,
        command,
        seconds[RUNS / 2],
        seconds[0],
        seconds[RUNS - 1],
        cpu[RUNS / 2],
        ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
  }
}
