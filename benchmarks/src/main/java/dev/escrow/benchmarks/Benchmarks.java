package dev.escrow.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.benchmarks.overload.Overload;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.SetupException;
import dev.escrow.benchmarks.sections.Capacity;
import dev.escrow.benchmarks.sections.Cpu;
import dev.escrow.benchmarks.sections.Growth;
import dev.escrow.benchmarks.sections.PlayerBill;
import dev.escrow.benchmarks.sections.RoundTrips;
import dev.escrow.benchmarks.sections.Servers;
import dev.escrow.benchmarks.sections.Throughput;
import dev.escrow.benchmarks.sections.TradeBill;
import dev.escrow.testing.dynamodb.NodeMissingException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Runs the chosen sections in turn, and prints their tables as Markdown. */
@CommandLine.Command(
    name = "benchmarks",
    mixinStandardHelpOptions = true,
    description = "Measures Escrow beside its peers on local DynamoDB servers.")
public final class Benchmarks implements Callable<Integer> {
  private enum Section {
    TRADES,
    PLAYERS,
    TRIPS,
    CPU,
    THROUGHPUT,
    CAPACITY,
    SERVERS,
    GROWTH,
    OVERLOAD
  }

  @CommandLine.Option(names = "--moto", description = "The command that starts moto's server.")
  private String moto = "moto_server";

  @CommandLine.Option(names = "--peers", description = "The build folder of the peers' module.")
  private Path peers = Path.of("benchmarks", "peers", "target");

  @CommandLine.Parameters(
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES}; all by default.")
  private List<Section> sections = new ArrayList<>();

  public static void main(String[] arguments) {
    System.setOut(new PrintStream(System.out, true, UTF_8));
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    System.out.printf(
        "Measured on %d cores (%s, %s), Java %s.%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        System.getProperty("java.version"));
    for (Section section : sections.isEmpty() ? List.of(Section.values()) : sections) {
      long start = System.nanoTime();
      try (Rig rig = new Rig(moto, peers)) {
        run(section, rig);
      } catch (SetupException | NodeMissingException missing) {
        System.err.println(missing.getMessage());
        return 1;
      }
      System.err.printf("%s took %.0f s%n", section, Clocks.secondsSince(start));
    }
    return 0;
  }

  private static void run(Section section, Rig rig) throws Exception {
    switch (section) {
      case TRADES -> TradeBill.run(rig);
      case PLAYERS -> PlayerBill.run(rig);
      case TRIPS -> RoundTrips.run(rig);
      case CPU -> Cpu.run();
      case THROUGHPUT -> Throughput.run(rig);
      case CAPACITY -> Capacity.run(rig);
      case SERVERS -> Servers.run(rig);
      case GROWTH -> Growth.run();
      case OVERLOAD -> Overload.run();
    }
  }
}
