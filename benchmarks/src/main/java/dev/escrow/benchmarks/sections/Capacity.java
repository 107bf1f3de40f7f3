package dev.escrow.benchmarks.sections;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;

/** One server with 10,000 players: its heap, its threads, and its beats while they all save. */
public final class Capacity {
  private static final int PLAYERS = 10_000;
  private static final int BYTES = 16 * Shape.KB;

  /** Arrivals come in waves, since a load gives up after its wait limit. */
  private static final int WAVE = 2_000;

  /** Notes the longest time between two acknowledged beats. */
  private static final class BeatWatch implements ExecutionInterceptor {
    private long last = System.nanoTime();
    private double longest;

    @Override
    public void afterExecution(Context.AfterExecution call, ExecutionAttributes attributes) {
      if (call.request() instanceof PutItemRequest put
          && put.item().containsValue(AttributeValue.fromS("beat"))) {
        note();
      }
    }

    private synchronized void note() {
      longest = Math.max(longest, Clocks.secondsSince(last));
      last = System.nanoTime();
    }

    /** The longest gap since the last call, in seconds. */
    synchronized double take() {
      double gap = Math.max(longest, Clocks.secondsSince(last));
      longest = 0;
      return gap;
    }
  }

  private Capacity() {}

  public static void run(Rig rig) {
    BeatWatch beats = new BeatWatch();
    DynamoDbAsyncClient client =
        rig.own(
            Rig.clientBuilder(rig.dynalite())
                .overrideConfiguration(settings -> settings.addExecutionInterceptor(beats))
                .build());
    Escrow escrow = rig.own(Rig.escrowOn(client));
    ItemList shape = new ItemList();
    ProfileStore<ItemList.Player> store = shape.storeOn(escrow);
    ManagementFactory.getThreadMXBean().resetPeakThreadCount();

    List<Profile<ItemList.Player>> players = new ArrayList<>();
    while (players.size() < PLAYERS) {
      int first = players.size();
      players.addAll(Many.atOnce(WAVE, i -> store.load(Many.key(first + i))));
    }
    beats.take();
    // Decoded from JSON, so that profiles share no strings, as after a load.
    Many.atOnce(PLAYERS, i -> players.get(i).update(none -> shape.copy(shape.ofSize(BYTES, i))));
    Many.atOnce(PLAYERS, i -> players.get(i).save());
    Random random = new Random(0);
    double trading =
        Clocks.seconds(
            () ->
                Many.atOnce(
                    PLAYERS / 2,
                    i -> shape.trade(escrow, players.get(2 * i), players.get(2 * i + 1), random)));
    double gap = beats.take();
    double heap = liveMegabytes();
    beats.take();
    Many.atOnce(PLAYERS, i -> players.get(i).update(value -> shape.play(value, random)));
    double saving = Clocks.seconds(() -> Many.atOnce(PLAYERS, i -> players.get(i).save()));
    gap = Math.max(gap, beats.take());
    long lost = players.stream().filter(player -> player.state() == Profile.State.ENDED).count();

    Table table = Table.start("10,000 loaded profiles of 16 KB", "measure", "Escrow");
    table.row("live heap once all have saved and traded, MB", heap);
    table.row(
        "most threads in the process", ManagementFactory.getThreadMXBean().getPeakThreadCount());
    table.row("5,000 trades at once, s", trading);
    table.row("10,000 saves at once, s", saving);
    table.row("longest gap between beats, s", gap);
    table.row("sessions lost", lost);
    table.row("close, s", Clocks.seconds(escrow::close));
  }

  private static double liveMegabytes() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
  }
}
