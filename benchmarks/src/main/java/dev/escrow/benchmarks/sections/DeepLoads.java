package dev.escrow.benchmarks.sections;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.data.Workload;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.MeteredReads;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Item;
import dev.escrow.testing.VirtualTime;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What a load costs when a profile's stack of layers is at its deepest. It knows nothing of the
 * stored format, and uses only what release 0.1.0 had, so it also runs on that release's core.
 */
public final class DeepLoads {
  private static final String KEY = Many.key(0);
  private static final double SECONDS_PER_CELL = 0.2;
  private static final int FEWEST_LOADS = 7;

  /** Several are tried, as a stack can hold a layer that is not yet, or no longer, in use. */
  private static final int CANDIDATES = 4;

  private record Size(int kilobytes, int saves) {}

  private static final List<Size> SIZES =
      List.of(new Size(16, 500), new Size(128, 1000), new Size(1024, 500), new Size(4000, 250));

  /** The profile's items after its first save, and the states in which it had the most. */
  private record Stacks(List<Item> first, List<List<Item>> deepest) {}

  private record Cost(int items, double cpuMillis, double readUnits) {
    Cost worst(Cost other) {
      return new Cost(
          Math.max(items, other.items),
          Math.max(cpuMillis, other.cpuMillis),
          Math.max(readUnits, other.readUnits));
    }
  }

  private DeepLoads() {}

  public static void main(String[] arguments) {
    run();
  }

  public static void run() {
    Table table =
        Table.start(
            "A load at the deepest stack of layers",
            "size",
            "shape",
            "saves",
            "items, fresh",
            "deepest",
            "CPU, ms, fresh",
            "deepest",
            "read units, fresh",
            "deepest");
    for (Size size : SIZES) {
      for (Shape<?> shape : List.of(Shape.named("list"), Shape.named("blobs"))) {
        Stacks stacks = play(shape, size);
        stacks.deepest.forEach(items -> load(shape, items)); // Compiles the code.
        Cost deep =
            stacks.deepest.stream()
                .map(items -> load(shape, items))
                .reduce(Cost::worst)
                .orElseThrow();
        Cost fresh = load(shape, stacks.first);
        table.row(
            Table.size(size.kilobytes),
            shape.name(),
            size.saves,
            fresh.items,
            deep.items,
            fresh.cpuMillis,
            deep.cpuMillis,
            fresh.readUnits,
            deep.readUnits);
      }
    }
  }

  private static <T> Stacks play(Shape<T> shape, Size size) {
    InMemoryStorage storage = new InMemoryStorage();
    VirtualTime time = new VirtualTime();
    Random random = new Random(0);
    try (Escrow escrow = Escrow.on(storage).scheduler(time).build()) {
      Profile<T> player = shape.storeOn(escrow).load(KEY).join();
      Function<UnaryOperator<T>, List<Item>> save =
          change -> {
            player.update(change).join();
            player.save().join();
            // Layers that were merged away are deleted in the background.
            time.advance(Duration.ofSeconds(1));
            return profileIn(storage.items());
          };
      List<Item> first = save.apply(none -> shape.ofSize(size.kilobytes * Shape.KB, 0));
      NavigableMap<Integer, List<Item>> largestByCount = new TreeMap<>();
      for (int i = 0; i < size.saves; i++) {
        int number = i;
        // Few saves of a large profile fit in the time, so each of them changes more.
        Workload workload = size.kilobytes < 1000 ? Workload.SMALL : Workload.SCATTERED;
        List<Item> items = save.apply(value -> workload.play(shape, value, number, random));
        largestByCount.merge(items.size(), items, (a, b) -> bytes(a) >= bytes(b) ? a : b);
      }
      return new Stacks(
          first, largestByCount.descendingMap().values().stream().limit(CANDIDATES).toList());
    }
  }

  private static List<Item> profileIn(List<Item> table) {
    return table.stream().filter(item -> item.key().partition().endsWith(KEY)).toList();
  }

  private static long bytes(List<Item> items) {
    return items.stream().mapToLong(Item::size).sum();
  }

  /** Loads a copy of the items again and again, and reports the median. */
  private static Cost load(Shape<?> shape, List<Item> items) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    MeteredReads storage = new MeteredReads(items);
    List<Cost> loads = new ArrayList<>();
    try (Escrow escrow = Escrow.on(storage).scheduler(new VirtualTime()).build()) {
      ProfileStore<?> store = shape.storeOn(escrow);
      // This one takes the lock over from the server that the items were copied from.
      store.load(KEY).join().release().join();
      long start = System.nanoTime();
      while (loads.size() < FEWEST_LOADS || Clocks.secondsSince(start) < SECONDS_PER_CELL) {
        double units = storage.units();
        long cpu = threads.getCurrentThreadCpuTime();
        Profile<?> player = store.load(KEY).join();
        double millis = (threads.getCurrentThreadCpuTime() - cpu) / 1e6;
        loads.add(new Cost(profileIn(storage.items()).size(), millis, storage.units() - units));
        player.release().join();
      }
    }
    loads.sort(Comparator.comparingDouble(Cost::cpuMillis));
    return loads.get(loads.size() / 2);
  }
}
