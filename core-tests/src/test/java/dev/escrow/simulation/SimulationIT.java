package dev.escrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

class SimulationIT {
  /** Enough to reach every path that {@link Campaign#unreached} expects. */
  private static final long USUAL_SEEDS = 4_000;

  private static final int TRACE_LINES_SHOWN = 60;

  @Test
  void everySeedKeepsEveryPromise() throws IOException {
    long seeds = Long.getLong("escrow.sim.seeds", USUAL_SEEDS);

    Campaign campaign = Campaign.run(Long.getLong("escrow.sim.firstSeed", 1), seeds);

    System.out.println(campaign);
    if (!campaign.failures().isEmpty()) {
      fail(explain(campaign.failures()));
    }
    if (seeds >= USUAL_SEEDS) {
      assertThat(campaign.unreached()).as("what no seed reached").isEmpty();
    }
  }

  @Test
  void aSeedReplaysExactlyWithOrWithoutItsTrace() {
    for (long seed = 1; seed <= 10; seed++) {
      Simulation.Report traced = Simulation.run(seed, true);

      assertThat(Simulation.run(seed, true).trace()).isNotEmpty().isEqualTo(traced.trace());
      assertThat(Simulation.run(seed, false).fingerprint()).isEqualTo(traced.fingerprint());
    }
  }

  /** Replays the first failure with its trace. */
  private static String explain(List<Simulation.Report> failures) throws IOException {
    long seed = failures.get(0).seed();
    List<String> trace = Simulation.run(seed, true).trace();
    Path file = Files.createDirectories(Path.of("target")).resolve("seed-" + seed + ".log");
    Files.write(file, trace);

    StringJoiner text = new StringJoiner(System.lineSeparator());
    failures.forEach(it -> text.add("Seed " + it.seed() + " failed with " + it.violation()));
    text.add("Replay it with -Descrow.sim.firstSeed=" + seed + " -Descrow.sim.seeds=1");
    text.add("The whole trace is in " + file.toAbsolutePath() + ". It ends:");
    trace.stream().skip(Math.max(0, trace.size() - TRACE_LINES_SHOWN)).forEach(text::add);
    return text.toString();
  }
}
