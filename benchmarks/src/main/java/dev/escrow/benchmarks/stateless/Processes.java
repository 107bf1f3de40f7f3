package dev.escrow.benchmarks.stateless;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.escrow.Escrow;
import dev.escrow.ProfileStore;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Child;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** What takes real processes: a cold start, and the next caller's wait after a handler stops. */
final class Processes {
  private static final int COLD_STARTS = 5;

  private record Exit(int status, String output) {}

  private final URI endpoint;
  private final Escrow next;
  private final ProfileStore<ItemList.Player> players;

  Processes(Rig rig, URI endpoint) {
    this.endpoint = endpoint;
    DynamoDbAsyncClient client = rig.client(endpoint);
    next = rig.own(Rig.statelessOn(client));
    ItemList shape = new ItemList();
    players = shape.storeOn(next);
    for (String key : List.of(Handler.SELLER, Handler.BUYER)) {
      players.shared(key).updateAndSave(none -> shape.ofSize(Shape.KB, key.length())).join();
    }
    byte[] json = shape.encode(shape.ofSize(Shape.KB, 0));
    client.putItem(put -> put.tableName("game").item(HandWrittenSave.item(json))).join();
    Many.inTurn(50, () -> Handler.trade(next, players)); // Compiles the code.
  }

  void printColdStarts() {
    Map<Handler.Request, List<Double>> millis = new EnumMap<>(Handler.Request.class);
    // They take turns, so that a change in the machine's speed falls on all.
    for (int i = 0; i < COLD_STARTS; i++) {
      for (Handler.Request request : Handler.Request.values()) {
        millis.computeIfAbsent(request, first -> new ArrayList<>()).add(cpuMillis(request));
      }
    }
    Table table = Table.start("CPU of a cold start", "until", "ms", "times the bare client's");
    double bare = Many.median(requireNonNull(millis.get(Handler.Request.BARE_WRITE)));
    millis.forEach(
        (request, tries) ->
            table.row(describe(request), Many.median(tries), Many.median(tries) / bare));
  }

  private static String describe(Handler.Request request) {
    return switch (request) {
      case BARE_WRITE -> "a bare SDK client's first write";
      case HAND_WRITTEN_SAVE -> "a hand-written update of one profile, with Jackson and zstd";
      case TRADE -> "**Escrow**'s first committed trade";
    };
  }

  void printStops() {
    Table table =
        Table.start(
            "The next caller's trade, after a handler stops",
            "the handler",
            "the next trade takes, s");
    table.row("keeps running", timeNextTrade());
    for (int answers = 1; ; answers++) {
      boolean killed = run(Handler.Request.TRADE, answers).status == Handler.KILLED;
      table.row(
          killed ? "is killed at DynamoDB's answer number " + answers : "halts as it answers",
          timeNextTrade());
      if (!killed) {
        return;
      }
    }
  }

  private double timeNextTrade() {
    return Clocks.seconds(() -> Handler.trade(next, players));
  }

  private double cpuMillis(Handler.Request request) {
    return Long.parseLong(run(request, 0).output.strip()) / 1e6;
  }

  private Exit run(Handler.Request request, int haltAfter) {
    try {
      Process process =
          Child.command(
                  System.getProperty("java.class.path"),
                  List.of(),
                  Handler.class.getName(),
                  endpoint,
                  request,
                  haltAfter)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      int status = process.onExit().join().exitValue();
      if (status != 0 && status != Handler.KILLED) {
        throw new IllegalStateException("a handler failed with status " + status);
      }
      return new Exit(status, output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
