package dev.escrow.testing;

import dev.escrow.EscrowBuilder;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Storage;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Servers that share one in-memory table and one {@link VirtualTime}. Joining any of their futures
 * runs the whole cluster until it is done, and a seed always gives the same history. It starts no
 * thread and needs no closing. Use it from one thread only.
 */
public final class TestCluster {
  private static final long FASTEST_NANOS = 4_000_000;
  private static final long SLOWEST_NANOS = 8_000_000;

  private final VirtualTime time = new VirtualTime();
  private final InMemoryStorage table = new InMemoryStorage();
  private final SplittableRandom random;
  private final Storage storage;

  private TestCluster(long seed, UnaryOperator<Storage> wrapper) {
    this.random = new SplittableRandom(seed);
    this.storage = wrapper.apply(table);
  }

  /** An empty cluster, where a storage call takes 4 to 8 ms. */
  public static TestCluster withSeed(long seed) {
    return withSeed(seed, table -> table);
  }

  /** As {@link #withSeed(long)}, with a wrapper that sees every call as it reaches the table. */
  public static TestCluster withSeed(long seed, UnaryOperator<Storage> wrapper) {
    return new TestCluster(seed, wrapper);
  }

  /** Starts a server with default settings. A name may be used again, as after a restart. */
  public TestServer start(String name) {
    return start(name, builder -> {});
  }

  /** Starts a server. Leave its scheduler and its random source as they are. */
  public TestServer start(String name, Consumer<EscrowBuilder> settings) {
    Machine machine = new Machine(time, random.nextLong(-1L << 60, 1L << 60));
    FaultyStorage connection = new FaultyStorage(storage, machine);
    SplittableRandom network = random.split();
    connection.latency(() -> Duration.ofNanos(network.nextLong(FASTEST_NANOS, SLOWEST_NANOS)));
    return new TestServer(
        connection,
        machine,
        builder -> settings.accept(builder.serverName(name).random(random.split())));
  }

  /** The cluster's clock. */
  public VirtualTime time() {
    return time;
  }

  /** What is stored, with no latency and no faults. */
  public InMemoryStorage table() {
    return table;
  }
}
