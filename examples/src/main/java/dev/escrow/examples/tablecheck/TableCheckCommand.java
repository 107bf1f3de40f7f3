package dev.escrow.examples.tablecheck;

import dev.escrow.Metrics;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.examples.backend.BackendOptions;
import java.io.PrintWriter;
import java.net.URI;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.DoubleAdder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** Checks that Escrow works on a table of the user's. It has no default table. */
@Command(
    name = "check-table",
    description = {
      "Runs the contract suite and a crash test on your table, and cleans up.",
      TableCheckCommand.COST
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the fields
public final class TableCheckCommand implements Callable<Integer> {
  static final String COST =
      "A run uses about 20,000 write units and 6,000 read units: under 2 US cents on demand.";

  @Spec CommandSpec spec;

  @Option(
      names = "--table",
      required = true,
      paramLabel = "NAME",
      description = "An existing DynamoDB table, reached with your AWS credentials.")
  String table;

  @Option(
      names = "--region",
      paramLabel = "REGION",
      description = "Its Region, if not your default one.")
  @Nullable String region;

  @Option(names = "--endpoint", paramLabel = "URL", description = "Use this DynamoDB endpoint.")
  @Nullable URI endpoint;

  @Option(
      names = "--clean-up",
      paramLabel = "RUN",
      description = "Only delete what a killed run left. This scans the whole table.")
  @Nullable UUID killedRun;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    Bill bill = new Bill();
    try (DynamoDbAsyncClient client =
        BackendOptions.client(spec.commandLine(), endpoint, region).build()) {
      DynamoDbStorage storage = DynamoDbStorage.builder(client, table).metrics(bill).build();
      storage.verify().join();
      boolean passed = true;
      if (killedRun != null) {
        out.println("Deleted " + new Scratch(storage, killedRun).cleanUpByScanning() + " items.");
      } else {
        out.println(COST);
        passed = new TableCheck(storage, out).run();
      }
      out.printf(
          "DynamoDB reported %,.0f write units and %,.0f read units. It also bills writes whose"
              + " condition failed, but reports no figure for them.%n",
          bill.writes.sum(), bill.reads.sum());
      out.flush();
      return passed ? 0 : 1;
    }
  }

  private static final class Bill implements Metrics {
    final DoubleAdder reads = new DoubleAdder();
    final DoubleAdder writes = new DoubleAdder();

    @Override
    public void capacityUsed(double readUnits, double writeUnits) {
      reads.add(readUnits);
      writes.add(writeUnits);
    }
  }
}
