package dev.escrow.testing;

import static java.util.Objects.requireNonNull;

import dev.escrow.EscrowBuilder;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Servers that share one in-memory table and one {@link VirtualTime}. Joining any of their futures
 * runs the whole cluster until it is done, and a seed always gives the same history. It starts no
 * thread and needs no closing. Use it from one thread only.
 */
public final class TestCluster {
  private final VirtualTime time = new VirtualTime();
  private final InMemoryStorage table = new InMemoryStorage();
  private final SplittableRandom random;
  private final Storage storage;
  private final LimitedService service;

  private TestCluster(long seed, UnaryOperator<Storage> wrapper) {
    this.random = new SplittableRandom(seed);
    this.storage = wrapper.apply(table);
    this.service = new LimitedService(table, time, new SplittableRandom(~seed));
  }

  /** An empty cluster, with {@link Limits#none() no limits}. */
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
    FaultyStorage connection = new FaultyStorage(storage, machine, service);
    SplittableRandom network = random.split();
    connection.latency(() -> service.limits().drawRoundTrip(network));
    return new TestServer(
        connection,
        machine,
        builder -> settings.accept(builder.serverName(name).random(random.split())));
  }

  /**
   * Gives the table these limits from now on, with all its capacity unspent. A server that was
   * given a {@link FaultyStorage#latency(Duration) latency} of its own keeps it.
   */
  public void limit(Limits limits) {
    service.limit(requireNonNull(limits, "limits"));
  }

  /**
   * Throttles the chosen calls of every server for this long, whatever capacity is left. For
   * example, {@code Call::isWrite} chooses all writes to the table.
   */
  public Throttle throttle(Duration duration, Predicate<Call> calls) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("a throttle cannot last " + duration);
    }
    Throttle throttle = new Throttle(requireNonNull(calls, "calls"));
    time.schedule(duration, throttle::lift);
    service.add(throttle);
    return throttle;
  }

  /** What all servers have used so far at these steps, or at every step if none is given. */
  public Usage usage(Step... steps) {
    return service.usage(List.of(steps.length == 0 ? Step.values() : steps));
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
