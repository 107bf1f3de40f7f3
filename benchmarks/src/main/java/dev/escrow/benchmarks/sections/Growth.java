package dev.escrow.benchmarks.sections;

import com.sun.management.ThreadMXBean;
import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.StoreBuilder;
import dev.escrow.Transaction;
import dev.escrow.benchmarks.data.Gear;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.testing.TestCluster;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each job at its usual size and at ten times that. Servers run on one thread in virtual time, over
 * a table in memory, so the CPU time is Escrow's alone.
 */
public final class Growth {
  private static final double SECONDS_PER_CELL = 0.5;
  private static final int FEWEST_TRIES = 3;
  private static final ItemList SHAPE = new ItemList();

  /** Sets a job up at some size, and returns the part that is timed. */
  private interface Job {
    Runnable prepare(TestCluster cluster, int size);
  }

  private record Cost(double cpuMillis, double allocated, double waitMillis) {}

  private final Table table =
      Table.start(
          "At ten times the size",
          "job",
          "size",
          "CPU, ms",
          "at ten times",
          "growth",
          "growth of allocation",
          "wait at 6 ms a request, ms",
          "at ten times");

  private Growth() {}

  public static void run() {
    Growth section = new Growth();
    section.compare("load", 64, "KB", Growth::load);
    section.compare("save", 64, "KB", Growth::save);
    section.compare("view", 64, "KB", Growth::view);
    section.compare("close", 200, "changed profiles", Growth::close);
    section.compare("close", 2000, "changed profiles", Growth::close);
    section.compare("transaction", 10, "parties", Growth::transaction);
    section.compare("transaction", 100, "parties", Growth::transaction);
    section.compare("hot shared profile, three servers", 600, "deposits", Growth::deposits);
    section.compare("fill one inbox, a send at a time", 100, "items", Growth::send);
    section.compare("claim an inbox", 100, "messages", Growth::claim);
    section.compare("load through migrations", 50, "migrations", Growth::migrate);
  }

  private void compare(String name, int size, String unit, Job job) {
    measure(job, size); // Compiles the code.
    Cost large = measure(job, 10 * size);
    Cost usual = measure(job, size);
    table.row(
        name,
        Table.text(size) + " " + unit,
        usual.cpuMillis,
        large.cpuMillis,
        Table.text(large.cpuMillis / usual.cpuMillis) + "×",
        Table.text(large.allocated / usual.allocated) + "×",
        usual.waitMillis,
        large.waitMillis);
  }

  private static Cost measure(Job job, int size) {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    List<Cost> tries = new ArrayList<>();
    long start = System.nanoTime();
    while (tries.size() < FEWEST_TRIES || Clocks.secondsSince(start) < SECONDS_PER_CELL) {
      TestCluster cluster = TestCluster.withSeed(tries.size());
      Runnable timed = job.prepare(cluster, size);
      long virtual = cluster.time().nanoTime();
      long allocated = threads.getCurrentThreadAllocatedBytes();
      long cpu = threads.getCurrentThreadCpuTime();
      timed.run();
      tries.add(
          new Cost(
              (threads.getCurrentThreadCpuTime() - cpu) / 1e6,
              (double) (threads.getCurrentThreadAllocatedBytes() - allocated),
              (cluster.time().nanoTime() - virtual) / 1e6));
    }
    return new Cost(
        median(tries, Cost::cpuMillis),
        median(tries, Cost::allocated),
        median(tries, Cost::waitMillis));
  }

  private static double median(List<Cost> tries, ToDoubleFunction<Cost> figure) {
    return tries.stream().mapToDouble(figure).sorted().toArray()[tries.size() / 2];
  }

  private static StoreBuilder<ItemList.Player> players(TestCluster cluster) {
    return cluster
        .start("server")
        .escrow()
        .store("players", SHAPE.type())
        .template(SHAPE.ofSize(Shape.KB, 0));
  }

  /** A store that has already saved and read one free profile, "player". */
  private static ProfileStore<ItemList.Player> stocked(TestCluster cluster, int kilobytes) {
    ProfileStore<ItemList.Player> store = players(cluster).build();
    store.shared("player").updateAndSave(none -> SHAPE.ofSize(kilobytes * Shape.KB, 0)).join();
    store.view("player").join();
    return store;
  }

  private static Runnable load(TestCluster cluster, int kilobytes) {
    ProfileStore<ItemList.Player> store = stocked(cluster, kilobytes);
    return () -> store.load("player").join();
  }

  private static Runnable view(TestCluster cluster, int kilobytes) {
    ProfileStore<ItemList.Player> store = stocked(cluster, kilobytes);
    return () -> store.view("player").join();
  }

  private static Runnable save(TestCluster cluster, int kilobytes) {
    Profile<ItemList.Player> player = stocked(cluster, kilobytes).load("player").join();
    return () -> {
      player.update(value -> SHAPE.play(value, new Random(0)));
      player.save().join();
    };
  }

  private static List<Profile<ItemList.Player>> crowd(Escrow escrow, int count) {
    ItemList.Player value = SHAPE.ofSize(Shape.KB, 0);
    return Many.players(SHAPE.storeOn(escrow), count, i -> value);
  }

  private static Runnable close(TestCluster cluster, int profiles) {
    Escrow escrow = cluster.start("server").escrow();
    crowd(escrow, profiles);
    return escrow::close;
  }

  private static Runnable transaction(TestCluster cluster, int parties) {
    Escrow escrow = cluster.start("server").escrow();
    List<Profile<ItemList.Player>> raid = crowd(escrow, parties);
    Consumer<Transaction> reward =
        tx -> raid.forEach(player -> tx.update(player, value -> SHAPE.earn(value, 1)));
    return () -> Shape.requireCommitted(escrow.atomic(raid).id("raid").run(reward).join());
  }

  private static Runnable deposits(TestCluster cluster, int count) {
    stocked(cluster, 16);
    List<SharedProfile<ItemList.Player>> handles =
        Stream.generate(() -> players(cluster).build().shared("player")).limit(3).toList();
    return () ->
        Many.atOnce(count, i -> handles.get(i % 3).updateAndSave(bank -> SHAPE.earn(bank, 1)));
  }

  private static Runnable send(TestCluster cluster, int messages) {
    ProfileStore<ItemList.Player> store =
        players(cluster).mail(Gear.class, (player, gift) -> player).build();
    List<Gear> gifts = SHAPE.ofSize(200 * messages, 0).items().subList(0, messages);
    return () ->
        gifts.forEach(gift -> Shape.requireCommitted(store.send("player", gift.id(), gift).join()));
  }

  private static Runnable claim(TestCluster cluster, int messages) {
    long before = stocked(cluster, 64).view("player").join().orElseThrow().value().coins();
    Escrow escrow = cluster.start("server").escrow();
    ProfileStore<ItemList.Player> store =
        escrow
            .store("players", SHAPE.type())
            .template(SHAPE.ofSize(Shape.KB, 0))
            .mail(Long.class, SHAPE::earn)
            .build();
    Consumer<Transaction> post =
        tx -> IntStream.range(0, messages).forEach(i -> tx.send(store, "player", 1L));
    Shape.requireCommitted(escrow.atomic(store.shared("sender")).run(post).join());
    return () -> {
      Profile<ItemList.Player> player = store.load("player").join();
      cluster.time().runUntil(() -> player.get().coins() == before + messages);
    };
  }

  private static Runnable migrate(TestCluster cluster, int migrations) {
    stocked(cluster, 64);
    StoreBuilder<ItemList.Player> newer = players(cluster);
    for (int i = 0; i < migrations; i++) {
      newer.migration("gift-" + i, json -> json.put("coins", json.get("coins").asLong() + 1));
    }
    ProfileStore<ItemList.Player> store = newer.build();
    return () -> store.load("player").join();
  }
}
