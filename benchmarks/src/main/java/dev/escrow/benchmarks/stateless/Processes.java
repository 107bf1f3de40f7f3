package dev.escrow.benchmarks.stateless;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.List;

/** What takes real processes: a cold start, and the next caller's wait after a handler stops. */
final class Processes {
  private static final int COLD_STARTS = 5;

  private record Exit(int status, String output) {}

  private final URI endpoint;
  private final Escrow next;
  private final ProfileStore<ItemList.Player> players;

  Processes(Rig rig, URI endpoint) {
    this.endpoint = endpoint;
    next = rig.own(Rig.statelessOn(rig.client(endpoint)));
    ItemList shape = new ItemList();
    players = shape.storeOn(next);
    for (String key : List.of(Handler.SELLER, Handler.BUYER)) {
      players.shared(key).updateAndSave(none -> shape.ofSize(Shape.KB, key.length())).join();
    }
    Many.inTurn(50, () -> Handler.trade(next, players)); // Compiles the code.
  }

  void printColdStarts() {
    List<Double> bare = new ArrayList<>();
    List<Double> escrow = new ArrayList<>();
    // They take turns, so that a change in the machine's speed falls on both.
    for (int i = 0; i < COLD_STARTS; i++) {
      bare.add(cpuMillis(Handler.Request.BARE_WRITE));
      escrow.add(cpuMillis(Handler.Request.TRADE));
    }
    Table.start(
            "CPU of a cold start, ms",
            "to **Escrow**'s first committed trade",
            "to a bare SDK client's first write",
            "ratio")
        .row(Many.median(escrow), Many.median(bare), Many.median(escrow) / Many.median(bare));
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
