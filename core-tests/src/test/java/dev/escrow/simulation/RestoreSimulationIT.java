package dev.escrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.testing.Fault;
import org.junit.jupiter.api.Test;

class RestoreSimulationIT {
  /** Enough to reach all of {@link RestoreWorkload.Reached}. */
  private static final long USUAL_SEEDS = 200;

  @Test
  void restoresAndUndosConserveWhatTransactionsMoved() {
    long seeds = Long.getLong("escrow.sim.seeds", USUAL_SEEDS);
    long first = Long.getLong("escrow.sim.firstSeed", 1);
    Tally tally = new Tally();

    for (long seed = first; seed < first + seeds; seed++) {
      Simulation.Report report = RestoreSimulation.run(seed, false);
      if (report.violation() != null) {
        RestoreSimulation.run(seed, true).trace().forEach(System.out::println);
      }
      assertThat(report.violation())
          .as("replay with -Descrow.sim.firstSeed=%d -Descrow.sim.seeds=1", seed)
          .isNull();
      tally.add(report.tally());
    }

    System.out.println("Restores: " + tally.line(RestoreWorkload.Reached.class));
    System.out.println("Faults:   " + tally.line(Fault.Kind.class, Weather.Incident.class));
    if (seeds >= USUAL_SEEDS) {
      assertThat(RestoreWorkload.Reached.values()).allMatch(event -> tally.of(event) > 0);
    }
  }
}
