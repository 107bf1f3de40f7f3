package dev.escrow.cli;

import dev.escrow.Timings;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options of commands that judge or wait for servers. */
final class Patience {
  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description = "How long a live server has to let go of a lock. Default: ${DEFAULT-VALUE}.")
  private int wait = (int) Timings.defaults().waitLimit().toSeconds();

  @Option(
      names = "--dead-after",
      paramLabel = "SECONDS",
      description = "The deadAfter of servers of release 0.1.0. Default: ${DEFAULT-VALUE}.")
  private int deadAfter = (int) Timings.defaults().deadAfter().toSeconds();

  Timings applyTo(Timings timings) {
    if (wait < 0 || deadAfter < 1) {
      throw new IllegalArgumentException("--wait must be at least 0, and --dead-after at least 1");
    }
    Duration silence = Duration.ofSeconds(deadAfter);
    long beats = timings.deadAfter().dividedBy(timings.beat());
    return timings
        .withWaitLimit(Duration.ofSeconds(wait))
        .withPresence(silence.dividedBy(beats), silence);
  }
}
