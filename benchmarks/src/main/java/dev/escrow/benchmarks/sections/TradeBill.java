package dev.escrow.benchmarks.sections;

import dev.escrow.Escrow;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.rivals.EscrowMarket;
import dev.escrow.benchmarks.rivals.Market;
import dev.escrow.benchmarks.rivals.Peer;
import dev.escrow.benchmarks.wire.Trace;
import dev.escrow.benchmarks.wire.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** Write units for a two-party trade, by shape and size. */
public final class TradeBill {
  private static final int PEER_TRADES = 2;

  /** A size, with enough trades for several snapshots of each player. */
  private record Size(int kilobytes, int trades, double target, Set<String> shapes) {}

  private static final Set<String> ALL = Set.of("list", "map", "nested", "blobs", "beans");
  private static final List<Size> SIZES =
      List.of(
          new Size(1, 100, 3.6, ALL),
          new Size(16, 200, 5, ALL),
          new Size(128, 400, 9, ALL),
          new Size(1024, 800, 20, Set.of("list", "blobs")),
          new Size(4080, 1200, 40, Set.of("list", "blobs")));

  private TradeBill() {}

  public static void run(Rig rig) throws IOException {
    Wire moto = rig.wire(rig.moto());
    List<Peer> peers = Peer.all(rig, moto.endpoint());
    Wire wire = rig.wire(rig.dynalite());
    DynamoDbAsyncClient client = rig.client(wire.endpoint());

    List<String> columns = new ArrayList<>(List.of("size", "shape", "**Escrow**", "target"));
    peers.forEach(peer -> columns.add(peer.name()));
    columns.add("Escrow's trades, snapshots");
    Table table = Table.start("Write units per two-party trade", columns.toArray(String[]::new));
    int players = 0;
    for (Size size : SIZES) {
      for (Shape<?> shape : Shape.all()) {
        if (size.shapes.contains(shape.name())) {
          Trace trace = escrow(wire, client, shape, size, players);
          players += 2;
          List<Object> row = new ArrayList<>(List.of(Table.size(size.kilobytes), shape.name()));
          row.add("**" + Table.text(trace.writeUnits() / size.trades) + "**");
          row.add(size.target);
          peers.forEach(peer -> row.add(peer(moto, peer, shape, size)));
          row.add(Table.text(size.trades) + ", " + snapshots(trace));
          table.row(row.toArray());
        }
      }
    }
    table.note(wire.agreement());
  }

  /** From the first lock to the last release, so that no snapshot is had for free. */
  private static Trace escrow(
      Wire wire, DynamoDbAsyncClient client, Shape<?> shape, Size size, int first) {
    return wire.record(
            () -> {
              try (Escrow escrow = Rig.escrowOn(client)) {
                repeat(
                    new EscrowMarket<>(escrow, shape, size.kilobytes * Shape.KB, first),
                    size.trades);
              }
            })
        .withoutPresence();
  }

  private static Object peer(Wire wire, Peer peer, Shape<?> shape, Size size) {
    return peer.open(shape, size.kilobytes * Shape.KB)
        .<Object>map(
            market -> wire.record(() -> repeat(market, PEER_TRADES)).writeUnits() / PEER_TRADES)
        .orElse("cannot");
  }

  private static void repeat(Market market, int trades) {
    for (int i = 0; i < trades; i++) {
      market.trade();
    }
  }

  /** Each snapshot has one chunk numbered zero. */
  private static int snapshots(Trace trace) {
    return trace
        .only(it -> it.operation().equals("PutItem") && it.subject().contains("#0\""))
        .requests();
  }
}
