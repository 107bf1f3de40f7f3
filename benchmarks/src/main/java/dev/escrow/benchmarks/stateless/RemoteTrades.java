package dev.escrow.benchmarks.stateless;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Trades between two players who are online on two servers, while the remote one keeps playing. */
final class RemoteTrades {
  private static final int TRIES = 9;
  private static final Duration BETWEEN_UPDATES = Duration.ofMillis(2);

  private RemoteTrades() {}

  static void print(Rig rig, URI endpoint) {
    ItemList shape = new ItemList();
    Random random = new Random(0);
    Escrow here = rig.escrow(endpoint);
    ProfileStore<ItemList.Player> players = storeOn(here, shape);
    Profile<ItemList.Player> local = players.load("local").join();
    Profile<ItemList.Player> remote = storeOn(rig.escrow(endpoint), shape).load("remote").join();
    remote.update(value -> shape.earn(value, 1)).join();
    remote.save().join();

    List<Double> trades = new ArrayList<>();
    List<Double> pauses = new ArrayList<>();
    for (int i = 0; i < TRIES; i++) {
      // So that tries fall at any point between two of the remote server's polls.
      Clocks.sleep(Duration.ofMillis(100 + random.nextInt(500)));
      long start = System.nanoTime();
      CompletableFuture<Double> trade =
          shape
              .trade(here, local, players.existing("remote"), random)
              .thenApply(committed -> Clocks.secondsSince(start));
      double pause = 0;
      do {
        Clocks.sleep(BETWEEN_UPDATES);
        pause =
            Math.max(
                pause, Clocks.seconds(() -> remote.update(value -> shape.earn(value, 1)).join()));
      } while (!trade.isDone());
      trades.add(trade.join());
      pauses.add(pause);
    }
    Table table =
        Table.start(
            "A trade of 16 KB profiles between two servers, with 5 ms added to each request",
            "measure",
            "median, s",
            "worst, s");
    table.row("the trade", Many.median(trades), Collections.max(trades));
    table.row(
        "the remote player's longest wait for an update",
        Many.median(pauses),
        Collections.max(pauses));
    long ended =
        Stream.of(local, remote).filter(player -> player.state() == Profile.State.ENDED).count();
    table.note("Sessions that ended in " + TRIES + " trades: " + ended + ".");
  }

  private static ProfileStore<ItemList.Player> storeOn(Escrow escrow, ItemList shape) {
    return escrow
        .store("players", shape.type())
        .template(shape.ofSize(16 * Shape.KB, 0))
        .allowRemoteTransactions()
        .build();
  }
}
