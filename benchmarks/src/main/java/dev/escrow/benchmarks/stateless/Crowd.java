package dev.escrow.benchmarks.stateless;

import dev.escrow.Escrow;
import dev.escrow.EscrowBuilder;
import dev.escrow.ProfileStore;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.wire.Wire;
import dev.escrow.testing.Limits;
import dev.escrow.testing.TestCluster;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/**
 * Fifty handlers that update one key at the same moment. They keep the one local server busy, so
 * the same is played in virtual time, where a request takes as long in a crowd as alone.
 */
final class Crowd {
  private static final int HANDLERS = 50;

  private final ItemList shape = new ItemList();
  private final Table table =
      Table.start(
          "Fifty handlers update one key at once",
          "on",
          "updates applied",
          "median, s",
          "worst, s",
          "write units each");

  private Crowd() {}

  static void print(Rig rig, Wire wire) {
    Crowd crowd = new Crowd();
    AtomicLong billed = new AtomicLong();
    DynamoDbAsyncClient client = rig.client(wire.endpoint());
    crowd.play(
        "dynalite, with 5 ms added to each request",
        i -> rig.own(Rig.statelessOn(client)),
        System::nanoTime,
        () -> billed.addAndGet((long) wire.drain().writeUnits()));

    TestCluster cluster = TestCluster.withSeed(1);
    cluster.limit(Limits.dynamoDb());

    crowd.play(
        "the test kit's model of DynamoDB",
        i -> cluster.start("handler-" + i, EscrowBuilder::stateless).escrow(),
        cluster.time()::nanoTime,
        () -> cluster.usage().writeUnits());
  }

  /** The meter gives the write units so far. */
  private void play(
      String on, IntFunction<Escrow> server, LongSupplier clock, DoubleSupplier meter) {
    List<ProfileStore<ItemList.Player>> handlers =
        IntStream.range(0, HANDLERS).mapToObj(server).map(shape::storeOn).toList();
    long before =
        handlers
            .get(0)
            .shared("bank")
            .updateAndSave(none -> shape.ofSize(Shape.KB, 0))
            .join()
            .coins();
    double unitsBefore = meter.getAsDouble();
    long start = clock.getAsLong();
    List<Double> seconds =
        Many.atOnce(
            HANDLERS,
            i ->
                handlers
                    .get(i)
                    .existing("bank")
                    .updateAndSave(bank -> shape.earn(bank, 1))
                    .handle((bank, failure) -> (clock.getAsLong() - start) / 1e9));
    double writeUnits = meter.getAsDouble() - unitsBefore;
    long applied = handlers.get(0).view("bank").join().orElseThrow().value().coins() - before;
    table.row(on, applied, Many.median(seconds), Collections.max(seconds), writeUnits / HANDLERS);
  }
}
