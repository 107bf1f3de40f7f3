package dev.escrow.examples.chaos;

import static java.util.Objects.requireNonNull;

import dev.escrow.examples.backend.Backend;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs the servers, harms them, and audits. Runs on the calling thread. */
@Command(
    name = "chaos",
    description = "Kills and pauses trading server processes at random, then audits.",
    showDefaultValues = true,
    sortOptions = false)
public final class ChaosCommand implements Callable<Integer> {
  private static final int MOST_SERVERS = 8;

  @Spec @Nullable CommandSpec spec;

  @Option(names = "--kills", paramLabel = "N", description = "How many times to kill a server.")
  int kills = 20;

  @Option(
      names = "--servers",
      paramLabel = "N",
      description = "How many servers run at once: 2 to 8.")
  int servers = 4;

  @Override
  public Integer call() {
    CommandLine command = requireNonNull(spec).commandLine();
    if (kills < 1 || servers < 2 || servers > MOST_SERVERS) {
      throw new ParameterException(
          command, "--kills must be at least 1, and --servers from 2 to 8.");
    }
    PrintWriter out = command.getOut();
    try (LocalDynamoDb server = LocalDynamoDb.dynalite();
        Backend table =
            Backend.dynamoDb(Backend.localClient(server.endpoint()), Backend.TABLE, true)) {
      try (GameServer founder = GameServer.start("founder", table.storage())) {
        Worker.WORLD.populate(founder.game());
      }
      out.printf(
          "%d server processes trade on a local DynamoDB server, until %d have been killed.%n",
          servers, kills);
      Books books = new Books();
      try (Fleet fleet = new Fleet(server.endpoint(), books, servers)) {
        new Monkey(fleet, books, out).run(kills);
      }
      return new ChaosAudit(table.storage(), Worker.WORLD, books).report(out) ? 0 : 1;
    }
  }
}
