package dev.escrow.benchmarks.sections;

import dev.escrow.Escrow;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.rivals.EscrowMarket;
import dev.escrow.benchmarks.rivals.Market;
import dev.escrow.benchmarks.rivals.Peer;
import dev.escrow.benchmarks.wire.Trace;
import dev.escrow.benchmarks.wire.Wire;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** Write units for a two-party trade, by shape and size. */
public final class TradeBill {
  private static final int PEER_TRADES = 2;

  /** A size, with enough trades for each player's layers to be merged several times. */
  private record Size(int kilobytes, int trades, Set<String> shapes) {}

  private static final Set<String> ALL = Set.of("list", "map", "nested", "blobs", "beans");
  private static final List<Size> SIZES =
      List.of(
          new Size(1, 100, ALL),
          new Size(16, 200, ALL),
          new Size(128, 400, ALL),
          new Size(1024, 800, Set.of("list", "blobs")),
          new Size(4080, 1200, Set.of("list", "blobs")));

  private TradeBill() {}

  public static void run(Rig rig) throws IOException {
    Wire moto = rig.wire(rig.moto());
    Wire wire = rig.wire(rig.dynalite());
    DynamoDbAsyncClient client = rig.client(wire.endpoint());
    Comparison table =
        new Comparison(
            "Write units per two-party trade",
            List.of("size", "shape", "trades", "Escrow, without the first save"),
            Peer.all(rig, moto.endpoint()));
    int players = 0;
    for (Size size : SIZES) {
      for (Shape<?> shape : Shape.all()) {
        if (size.shapes.contains(shape.name())) {
          Bill bill = escrow(wire, client, shape, size, players);
          players += 2;
          table.row(
              List.of(
                  Table.size(size.kilobytes),
                  shape.name(),
                  size.trades,
                  bill.trading / size.trades),
              (bill.storing + bill.trading) / size.trades,
              peer -> peer(moto, peer, shape, size));
        }
      }
    }
    table.note(wire.agreement());
  }

  /**
   * The write units of storing two new players, and of all that follows until they are released.
   */
  private record Bill(double storing, double trading) {}

  private static Bill escrow(
      Wire wire, DynamoDbAsyncClient client, Shape<?> shape, Size size, int first) {
    wire.drain();
    Trace storing;
    try (Escrow escrow = Rig.escrowOn(client)) {
      Market market = new EscrowMarket<>(escrow, shape, size.kilobytes * Shape.KB, first);
      storing = wire.drain();
      Many.inTurn(size.trades, market::trade);
    }
    return new Bill(
        storing.withoutPresence().writeUnits(), wire.drain().withoutPresence().writeUnits());
  }

  private static Optional<Double> peer(Wire wire, Peer peer, Shape<?> shape, Size size) {
    return peer.open(shape, size.kilobytes * Shape.KB)
        .map(
            market ->
                wire.record(() -> Many.inTurn(PEER_TRADES, market::trade)).writeUnits()
                    / PEER_TRADES);
  }
}
