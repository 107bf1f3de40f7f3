package dev.escrow.micrometer;

import static java.util.Objects.requireNonNull;

import dev.escrow.Escrow;
import dev.escrow.Metrics;
import dev.escrow.Outcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Records {@link Metrics} in meters whose names start with {@code escrow.}. Thread-safe, and runs
 * on the thread that reports.
 *
 * <p>The number of meters is bounded. No tag holds a key, an id or a message, and stores after the
 * first 100 share the tag value {@code (other)}.
 */
public final class MicrometerMetrics implements Metrics {
  private static final int MAX_STORES = 100;

  private record ActionMeters(Timer succeeded, Timer failed, Counter retries) {}

  private record StoreMeters(
      DistributionSummary sizes, Timer unsavedAges, Timer lockWaits, Counter takeovers) {}

  private final MeterRegistry registry;
  private final Tags tags;
  private final Map<List<String>, Timer> transactions = new ConcurrentHashMap<>();
  private final Map<String, ActionMeters> actions = new ConcurrentHashMap<>();
  private final Map<String, StoreMeters> stores = new ConcurrentHashMap<>();
  private final AtomicInteger pending = new AtomicInteger();
  private final Counter readCapacity;
  private final Counter writeCapacity;
  private volatile @Nullable StoreMeters otherStores;

  /** Records in this registry. */
  public MicrometerMetrics(MeterRegistry registry) {
    this(registry, List.of());
  }

  /** Adds these tags to every meter. Servers that share a registry need different ones. */
  public MicrometerMetrics(MeterRegistry registry, Iterable<Tag> tags) {
    this.registry = requireNonNull(registry, "registry");
    this.tags = Tags.of(requireNonNull(tags, "tags"));
    readCapacity = counter("capacity", "Capacity units billed", "kind", "read");
    writeCapacity = counter("capacity", "Capacity units billed", "kind", "write");
    replace(
        Gauge.builder("escrow.transactions.pending", pending, AtomicInteger::get)
            .description("Transactions answered as pending whose outcome is still unknown"));
  }

  /**
   * Publishes this server's {@link Escrow#health()} as {@code escrow.healthy}, 1 or 0, in place of
   * any server that was watched before.
   */
  public void watch(Escrow escrow) {
    requireNonNull(escrow, "escrow");
    replace(
        Gauge.builder("escrow.healthy", escrow, server -> server.health().healthy() ? 1 : 0)
            .description("Whether storage is answering this server"));
  }

  @Override
  public void transactionEnded(Outcome outcome, Duration latency) {
    transactions.computeIfAbsent(endingOf(outcome), this::transactionTimer).record(latency);
    if (outcome instanceof Outcome.Pending unknown) {
      pending.incrementAndGet();
      unknown.resolution().whenComplete((known, failure) -> pending.decrementAndGet());
    }
  }

  @Override
  public void storageCalled(String action, Duration latency, boolean succeeded) {
    ActionMeters meters = ofAction(action);
    (succeeded ? meters.succeeded : meters.failed).record(latency);
  }

  @Override
  public void storageRetried(String action) {
    ofAction(action).retries.increment();
  }

  @Override
  public void capacityUsed(double readUnits, double writeUnits) {
    readCapacity.increment(readUnits);
    writeCapacity.increment(writeUnits);
  }

  @Override
  public void profileWritten(String store, int bytes) {
    ofStore(store).sizes.record(bytes);
  }

  @Override
  public void unsavedFor(String store, Duration age) {
    ofStore(store).unsavedAges.record(age);
  }

  @Override
  public void lockAcquired(String store, Duration wait) {
    ofStore(store).lockWaits.record(wait);
  }

  @Override
  public void lockTakenOver(String store) {
    ofStore(store).takeovers.increment();
  }

  /** Every ending has a reason, because Prometheus wants the same tag keys under one name. */
  private static List<String> endingOf(Outcome outcome) {
    if (outcome instanceof Outcome.Aborted aborted) {
      return List.of(
          "outcome", "aborted", "reason", aborted.reason().name().toLowerCase(Locale.ROOT));
    }
    String known = outcome instanceof Outcome.Committed ? "committed" : "duplicate";
    return List.of(
        "outcome", outcome instanceof Outcome.Pending ? "pending" : known, "reason", "none");
  }

  private Timer transactionTimer(List<String> ending) {
    return timer("transactions", "Time to a transaction's answer", ending.toArray(String[]::new));
  }

  private ActionMeters ofAction(String action) {
    return actions.computeIfAbsent(action, this::actionMeters);
  }

  private ActionMeters actionMeters(String action) {
    String attempts = "Single attempts at storage calls";
    return new ActionMeters(
        timer("storage.calls", attempts, "action", action, "result", "success"),
        timer("storage.calls", attempts, "action", action, "result", "failure"),
        counter("storage.retries", "Storage calls sent again", "action", action));
  }

  private StoreMeters ofStore(String store) {
    StoreMeters known = stores.get(store);
    if (known != null) {
      return known;
    }
    StoreMeters overflow = otherStores;
    return overflow != null ? overflow : admit(store);
  }

  private synchronized StoreMeters admit(String store) {
    if (stores.size() < MAX_STORES || stores.containsKey(store)) {
      return stores.computeIfAbsent(store, this::storeMeters);
    }
    StoreMeters overflow = storeMeters("(other)"); // No store's name holds a bracket.
    otherStores = overflow;
    return overflow;
  }

  private StoreMeters storeMeters(String store) {
    return new StoreMeters(
        DistributionSummary.builder("escrow.profile.size")
            .description("Encoded size of each profile written, before compression")
            .baseUnit("bytes")
            .tags(tags.and("store", store))
            .register(registry),
        timer("profile.unsaved.age", "Age of the oldest unsaved update at a save", "store", store),
        timer("lock.wait", "Time to take a lock", "store", store),
        counter("lock.takeovers", "Locks taken from a holder that had stopped", "store", store));
  }

  private Timer timer(String name, String description, String... more) {
    return Timer.builder("escrow." + name)
        .description(description)
        .tags(tags.and(more))
        .register(registry);
  }

  private Counter counter(String name, String description, String... more) {
    return Counter.builder("escrow." + name)
        .description(description)
        .tags(tags.and(more))
        .register(registry);
  }

  /** A registry keeps the first gauge of a name, which would go on showing a closed server. */
  private void replace(Gauge.Builder<?> gauge) {
    gauge.tags(tags).strongReference(true);
    registry.remove(gauge.register(registry));
    gauge.register(registry);
  }
}
