package dev.escrow.benchmarks.overload;

import dev.escrow.benchmarks.rig.Table;
import dev.escrow.testing.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Plays the chosen scenarios, and prints a row for each run. It needs no server. */
@CommandLine.Command(
    name = "overload",
    mixinStandardHelpOptions = true,
    description = "Plays overloads in virtual time. Exits with 4 if a target is missed.")
public final class Overload implements Callable<Integer> {
  private static final int MISSED = 4;

  @CommandLine.Option(names = "--seed", split = ",", description = "1, 2 and 3 by default.")
  private List<Long> seeds = List.of(1L, 2L, 3L);

  @CommandLine.Option(
      names = "--size",
      split = ",",
      description = "By default, each scenario's usual size and some others.")
  private List<Integer> sizes = List.of();

  @CommandLine.Option(names = "--usual", description = "Plays only each scenario's usual size.")
  private boolean usual;

  @CommandLine.Option(names = "--sdk-retries", description = "Tries each call up to four times.")
  private boolean sdkRetries;

  @CommandLine.Option(names = "--log", description = "Escrow's log level: off by default.")
  private String logLevel = "off";

  @CommandLine.Parameters(
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES}; all by default.")
  private List<Scenario> scenarios = List.of(Scenario.values());

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Overload()).execute(arguments));
  }

  /** Plays each scenario once, in a process of its own, because log levels are global. */
  public static void run() throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    int status =
        new ProcessBuilder(
                java,
                "-Xmx1500m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                classPath,
                Overload.class.getName(),
                "--usual",
                "--seed=1")
            .inheritIO()
            .start()
            .waitFor();
    if (status != 0 && status != MISSED) {
      throw new IllegalStateException("the overload scenarios failed with status " + status);
    }
  }

  @Override
  public Integer call() {
    if (sizes.stream().anyMatch(size -> size < 1)) {
      System.err.println("A size must be positive: " + sizes);
      return CommandLine.ExitCode.USAGE;
    }
    System.setProperty("org.slf4j.simpleLogger.log.dev.escrow", logLevel);
    System.setProperty(
        "org.slf4j.simpleLogger.log.dev.escrow.internal.presence.Liveness", logLevel);
    Limits limits = sdkRetries ? Limits.dynamoDb().withSdkRetries() : Limits.dynamoDb();
    Table table =
        Table.start("Overload, in virtual time", "scenario", "size", "seed", "targets", "figures");
    int missed = 0;
    for (Scenario scenario : scenarios) {
      for (int size : sizesOf(scenario)) {
        for (long seed : seeds) {
          Report report = scenario.play(seed, size, limits);
          missed += report.holds() ? 0 : 1;
          String sized = Table.text(size) + " " + scenario.unit();
          table.row(scenario, sized, "" + seed, report.holds() ? "hold" : "**missed**", report);
        }
      }
    }
    table.note("Every run conserved its coins. Runs that missed a target: " + missed + ".");
    return missed == 0 ? 0 : MISSED;
  }

  private List<Integer> sizesOf(Scenario scenario) {
    if (!sizes.isEmpty()) {
      return sizes;
    }
    return usual ? scenario.sizes().subList(0, 1) : scenario.sizes();
  }
}
