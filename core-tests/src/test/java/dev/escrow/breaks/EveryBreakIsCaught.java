package dev.escrow.breaks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Too slow for the ordinary build, so only the profile "breaks" runs it. */
class EveryBreakIsCaught {
  private static final long SEEDS = Long.getLong("escrow.sim.seeds", 4_000);
  private static final Pattern CHOSEN = Pattern.compile(System.getProperty("escrow.breaks", ""));

  /** Broken code may loop for ever. */
  private static final Duration PATIENCE = Duration.ofMinutes(5).plusMillis(100 * SEEDS);

  @TempDir Path scratch;

  @Test
  void byTheSimulationOrByTheTestThatItNames() throws IOException {
    List<Break> chosen =
        Break.all().stream().filter(it -> CHOSEN.matcher(it.name()).find()).toList();
    assertThat(chosen).as("the breaks whose names match %s", CHOSEN).isNotEmpty();

    List<Break> missed = chosen.parallelStream().filter(it -> !isCaught(it)).toList();

    System.out.printf("Caught %d of %d breaks%n", chosen.size() - missed.size(), chosen.size());
    assertThat(missed).as("the breaks that were not caught").isEmpty();
  }

  private boolean isCaught(Break broken) {
    Trial.Verdict verdict;
    try {
      verdict =
          assertTimeoutPreemptively(
              PATIENCE,
              () -> new Trial(broken, SEEDS).run(Files.createTempDirectory(scratch, "break")));
    } catch (Exception | AssertionError noVerdict) {
      verdict = new Trial.Verdict(false, noVerdict.toString());
    }
    System.out.println(
        verdict.caught()
            ? "caught  %-66s %.120s".formatted(broken, verdict.evidence().replace('\n', ' '))
            : "MISSED  %-66s %s".formatted(broken, verdict.evidence()));
    return verdict.caught();
  }
}
