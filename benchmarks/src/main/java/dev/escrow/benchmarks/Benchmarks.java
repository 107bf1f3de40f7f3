package dev.escrow.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.benchmarks.overload.Overload;
import dev.escrow.benchmarks.rig.Child;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.SetupException;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.sections.Capacity;
import dev.escrow.benchmarks.sections.Cpu;
import dev.escrow.benchmarks.sections.DeepLoads;
import dev.escrow.benchmarks.sections.Growth;
import dev.escrow.benchmarks.sections.PlayerBill;
import dev.escrow.benchmarks.sections.RoundTrips;
import dev.escrow.benchmarks.sections.Servers;
import dev.escrow.benchmarks.sections.Throughput;
import dev.escrow.benchmarks.sections.TradeBill;
import dev.escrow.benchmarks.stateless.Stateless;
import dev.escrow.testing.dynamodb.NodeMissingException;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;

/** Runs the chosen sections, each in a process of its own, and prints their tables as Markdown. */
@CommandLine.Command(
    name = "benchmarks",
    mixinStandardHelpOptions = true,
    description = "Measures Escrow beside its peers on local DynamoDB servers.")
public final class Benchmarks implements Callable<Integer> {
  private enum Section {
    TRADES,
    PLAYERS,
    TRIPS,
    STATELESS,
    LOADS,
    CPU,
    THROUGHPUT,
    CAPACITY,
    SERVERS,
    GROWTH,
    OVERLOAD;

    /** Whether it only counts, so that its figures do not depend on what else the machine does. */
    boolean isUntimed() {
      return this == TRADES || this == PLAYERS || this == OVERLOAD;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Result(String tables, boolean succeeded, double seconds) {}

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
    if (sections.size() != 1) {
      return runApart(sections.isEmpty() ? List.of(Section.values()) : sections);
    }
    try (Rig rig = new Rig(moto, peers)) {
      run(sections.get(0), rig);
      return 0;
    } catch (SetupException | NodeMissingException missing) {
      System.err.println(missing.getMessage());
      return 1;
    }
  }

  /** The untimed sections run together, and then each of the others has the machine to itself. */
  private int runApart(List<Section> chosen) {
    System.out.printf(
        "Measured on %d cores (%s, %s), Java %s.%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        System.getProperty("java.version"));
    long start = System.nanoTime();
    Map<Section, CompletableFuture<Result>> results = new LinkedHashMap<>();
    chosen.stream()
        .filter(Section::isUntimed)
        .forEach(section -> results.put(section, start(section)));
    results.values().forEach(CompletableFuture::join);
    for (Section section : chosen) {
      System.out.print(results.computeIfAbsent(section, this::start).join().tables);
    }
    Table times = Table.start("How long this run took", "section", "seconds");
    results.forEach(
        (section, result) ->
            times.row(
                section + (section.isUntimed() ? ", beside the other untimed ones" : ""),
                result.join().succeeded ? Math.round(result.join().seconds) : "**failed**"));
    times.row("all", Math.round(Clocks.secondsSince(start)));
    return results.values().stream().allMatch(result -> result.join().succeeded) ? 0 : 1;
  }

  private CompletableFuture<Result> start(Section section) {
    return CompletableFuture.supplyAsync(
        () -> {
          long start = System.nanoTime();
          try {
            Process process =
                Child.command(
                        System.getProperty("java.class.path"),
                        List.of("-Xmx1500m"),
                        Benchmarks.class.getName(),
                        "--moto=" + moto,
                        "--peers=" + peers,
                        section)
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
            String tables = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(
                tables, process.onExit().join().exitValue() == 0, Clocks.secondsSince(start));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        task -> new Thread(task).start());
  }

  private static void run(Section section, Rig rig) throws Exception {
    switch (section) {
      case TRADES -> TradeBill.run(rig);
      case PLAYERS -> PlayerBill.run(rig);
      case TRIPS -> RoundTrips.run(rig);
      case STATELESS -> Stateless.run(rig);
      case LOADS -> DeepLoads.run();
      case CPU -> Cpu.run();
      case THROUGHPUT -> Throughput.run(rig);
      case CAPACITY -> Capacity.run(rig);
      case SERVERS -> Servers.run(rig);
      case GROWTH -> Growth.run();
      case OVERLOAD -> Overload.run();
    }
  }
}
