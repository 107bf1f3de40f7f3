package dev.escrow.simulation;

import dev.escrow.Timings;
import dev.escrow.simulation.model.Violation;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One seed's run: work under faults, then calm, then the audit. A seed always gives one history.
 */
final class Simulation {
  /**
   * How a run went.
   *
   * @param trace empty unless it was asked for
   */
  record Report(
      long seed,
      @Nullable Violation violation,
      Tally tally,
      long fingerprint,
      List<String> trace) {}

  private final World world;
  private final Fleet fleet;
  private final Coverage coverage;
  private final Weather weather;
  private final Workload workload;
  private final Operations operations;

  private Simulation(World world) {
    this.world = world;
    this.fleet = new Fleet(world);
    this.coverage = new Coverage(world, fleet);
    this.weather = new Weather(world, fleet);
    this.workload = new Workload(world, fleet);
    this.operations = new Operations(world, fleet, workload);
  }

  static Report run(long seed, boolean traced) {
    World world = new World(seed, traced);
    Simulation simulation = new Simulation(world);
    world.note("world", () -> "seed " + seed + ": " + world.mix);
    try {
      simulation.play();
    } catch (World.Halt atViolation) {
      // The world has it.
    } catch (RuntimeException | AssertionError escaped) {
      Throwable cause = escaped.getCause() == null ? escaped : escaped.getCause();
      world.fail(
          Violation.Kind.UNEXPECTED_ERROR,
          cause + " at " + List.of(cause.getStackTrace()).stream().limit(4).toList());
    }
    world.tally.count(Tally.Total.SEEDS);
    world.tally.count(Tally.Total.VIRTUAL_SECONDS, Math.round(world.nanos() / 1e9));
    return new Report(
        seed, world.violation(), world.tally, simulation.coverage.fingerprint(), world.trace());
  }

  private void play() {
    storm();
    for (int week = 1; week < world.mix.weeks(); week++) {
      awaitNoTransaction();
      fleet.nextWeek();
      operations.nextWeek();
      workload.nextWeek();
      storm();
    }
    Leftovers leftovers = new Leftovers(world);
    leftovers.awaitNoOrphanLock(fleet);
    Audit audit = new Audit(world, fleet);
    audit.useEverything();
    audit.settleAccounts();
    leftovers.requireNone();
    operations.requireCleanTable();
  }

  private void storm() {
    weather.begin();
    world.repeat(world.mix.pace(), weather::isStormy, workload::step);
    world.repeat(
        world.mix.storm().dividedBy(operations.perStorm()), weather::isStormy, operations::step);
    world.advance(world.mix.storm());
    weather.end();
    world.advance(Duration.ofMillis(50)); // Actions that were about to start.
    operations.finish();
    fleet.awaitAnswers();
  }

  /** Pruning assumes that no transaction lasts a week, and a server claims mail by itself. */
  private void awaitNoTransaction() {
    Timings timings = world.mix.timings();
    long quiet = timings.requestTimeout().plus(timings.retryBase().multipliedBy(11)).toNanos();
    world.await(() -> world.nanos() - coverage.lastCommitStep() < quiet ? "a quiet moment" : null);
  }
}
