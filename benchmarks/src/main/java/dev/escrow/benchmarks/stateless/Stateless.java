package dev.escrow.benchmarks.stateless;

import dev.escrow.Escrow;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.data.Workload;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.rivals.HandWritten;
import dev.escrow.benchmarks.rivals.ItemPerEntry;
import dev.escrow.benchmarks.rivals.PeerMarket;
import dev.escrow.benchmarks.rivals.WholeProfile;
import dev.escrow.benchmarks.wire.Exchange;
import dev.escrow.benchmarks.wire.Trace;
import dev.escrow.benchmarks.wire.Wire;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** Stateless servers beside hand-written handlers, which must also read before they write. */
public final class Stateless {
  /** Long enough that requests sent together are seen to overlap. */
  private static final Duration DELAY = Duration.ofMillis(40);

  private static final Duration IDLE = Duration.ofSeconds(3);
  private static final int CALLS = 200;

  private final Rig rig;
  private final Wire wire;
  private final ItemList shape = new ItemList();
  private final Random random = new Random(0);

  private Stateless(Rig rig, Wire wire) {
    this.rig = rig;
    this.wire = wire;
  }

  public static void run(Rig rig) throws IOException {
    URI dynalite = rig.dynalite();
    Wire wire = rig.wire(dynalite);
    new Stateless(rig, wire).printCalls(rig.wire(rig.moto()));
    wire.delay(Duration.ofMillis(5));
    Crowd.print(rig, wire);
    Processes processes = new Processes(rig, dynalite);
    processes.printStops();
    processes.printColdStarts();
    RemoteTrades.print(rig, wire.endpoint());
  }

  private void printCalls(Wire moto) {
    DynamoDbAsyncClient client = rig.client(moto.endpoint());
    List<HandWritten> peers =
        List.of(WholeProfile.compressed(client), ItemPerEntry.withAtomicSaves(client));
    Escrow escrow = rig.own(Rig.statelessOn(rig.client(wire.endpoint())));
    ProfileStore<ItemList.Player> store = shape.storeOn(escrow);
    Table table =
        Table.start(
            "Stateless calls, on item lists",
            "size",
            "call",
            "by",
            "round trips",
            "write units",
            "read units");
    for (int kilobytes : List.of(1, 16)) {
      String size = Table.size(kilobytes);
      int bytes = kilobytes * Shape.KB;
      List<SharedProfile<ItemList.Player>> pair = new ArrayList<>();
      for (int i = 0; i < 2; i++) {
        ItemList.Player value = shape.ofSize(bytes, i);
        pair.add(store.shared(Many.key(bytes + i)));
        pair.get(i).updateAndSave(none -> value).join();
      }
      Runnable update = () -> pair.get(0).updateAndSave(value -> shape.play(value, random)).join();
      Runnable trade =
          () -> {
            shape.trade(escrow, pair.get(0), pair.get(1), random).join();
            Collections.reverse(pair);
          };
      Runnable updateBoth =
          () -> Many.atOnce(2, i -> pair.get(i).updateAndSave(value -> shape.earn(value, 1)));
      table.row(measure(wire, CALLS, update).after(size, "update", "**Escrow**"));
      table.row(
          measure(wire, CALLS, trade).after(size, "trade, straight after a trade", "**Escrow**"));
      table.row(
          measure(wire, CALLS / 2, updateBoth, trade)
              .after(size, "trade, after an update", "**Escrow**"));
      for (HandWritten peer : peers) {
        PeerMarket<?> market = peer.open(shape, bytes).orElseThrow();
        Runnable save =
            () -> {
              peer.readForChange(0).join();
              market.save(Workload.SMALL);
            };
        Runnable sell =
            () -> {
              CompletableFuture.allOf(peer.readForChange(0), peer.readForChange(1)).join();
              market.trade();
            };
        table.row(measure(moto, 2, save).after(size, "update", peer.name()));
        table.row(measure(moto, 2, sell).after(size, "trade", peer.name()));
      }
    }
    Trace idle = wire.record(() -> Clocks.sleep(IDLE));
    table.note(
        "Requests from Escrow's server in the %d s that followed: %d."
            .formatted(IDLE.toSeconds(), idle.requests()));
  }

  private record Cost(int roundTrips, double writeUnits, double readUnits) {
    Object[] after(String size, String call, String by) {
      return new Object[] {size, call, by, roundTrips, writeUnits, readUnits};
    }
  }

  private static Cost measure(Wire wire, int calls, Runnable call) {
    return measure(wire, calls, () -> {}, call);
  }

  /** The round trips of a typical call, and the units averaged over many. */
  private static Cost measure(Wire wire, int calls, Runnable prepare, Runnable call) {
    wire.delay(DELAY);
    int roundTrips = wire.typical(prepare, call).roundTrips();
    wire.delay(Duration.ZERO);
    List<Exchange> all = new ArrayList<>();
    for (int i = 0; i < calls; i++) {
      prepare.run();
      all.addAll(wire.record(call).exchanges());
    }
    Trace trace = new Trace(all);
    return new Cost(roundTrips, trace.writeUnits() / calls, trace.readUnits() / calls);
  }
}
