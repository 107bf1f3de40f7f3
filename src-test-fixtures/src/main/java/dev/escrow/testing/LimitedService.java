package dev.escrow.testing;

import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Item;
import dev.escrow.storage.Storage;
import dev.escrow.storage.StorageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Bills and throttles a cluster's requests as DynamoDB does. It keeps only counts. One thread. */
final class LimitedService implements Service {
  private static final int WRITE_UNIT_BYTES = 1024;
  private static final int READ_UNIT_BYTES = 4096;
  private static final Usage THROTTLED = new Usage(1, 1, 0, 0);

  private static final int SDK_TRIES = 4;
  private static final Duration SDK_BACKOFF = Duration.ofMillis(25);
  private static final Duration SDK_THROTTLING_BACKOFF = Duration.ofSeconds(1);

  private final InMemoryStorage table;
  private final VirtualTime time;
  private final RandomGenerator jitter;
  private final List<Throttle> throttles = new ArrayList<>();
  private final Map<Step, Usage> usage = new EnumMap<>(Step.class);
  private Limits limits;
  private Allowance writes;
  private Allowance reads;

  /** What is left of one kind of unit. The table's bucket is under the empty key. */
  private record Allowance(TokenBuckets partitions, TokenBuckets table) {
    Allowance(long forPartition, long forTable) {
      this(new TokenBuckets(forPartition), new TokenBuckets(forTable));
    }
  }

  LimitedService(InMemoryStorage table, VirtualTime time, RandomGenerator jitter) {
    this.table = table;
    this.time = time;
    this.jitter = jitter;
    limit(Limits.none());
  }

  void limit(Limits next) {
    writes = new Allowance(next.partition().writeUnits(), next.table().writeUnits());
    reads = new Allowance(next.partition().readUnits(), next.table().readUnits());
    limits = next;
  }

  Limits limits() {
    return limits;
  }

  void add(Throttle throttle) {
    throttles.add(throttle);
  }

  Usage usage(Collection<Step> steps) {
    return steps.stream()
        .distinct()
        .map(step -> usage.getOrDefault(step, Usage.NONE))
        .reduce(Usage.NONE, Usage::plus);
  }

  @Override
  public <T> CompletableFuture<T> serve(Call call, Supplier<CompletableFuture<T>> action) {
    Allowance allowance = call.isWrite() ? writes : reads;
    String reason = reasonToThrottle(call, allowance);
    if (reason != null) {
      usage.merge(call.step(), THROTTLED, Usage::plus);
      String message = call.step() + " was throttled: " + reason;
      return CompletableFuture.failedFuture(
          new StorageException(StorageException.Kind.RETRY, message, null));
    }
    int sizeBefore = call.isWrite() ? storedSize(call) : 0;
    CompletableFuture<T> answer = action.get();
    answer.whenComplete(
        (value, error) ->
            bill(call, allowance, error == null ? units(call, sizeBefore, value) : 0));
    return answer;
  }

  @Override
  public boolean retries() {
    return limits.hasSdkRetries();
  }

  /** The SDK's standard mode: exponential with full jitter, and far slower after a throttle. */
  @Override
  public Optional<Duration> backoff(Call failed, int tries) {
    if (tries >= SDK_TRIES) {
      return Optional.empty();
    }
    Duration base =
        failed.fault().kind() == Fault.Kind.DISCONNECT ? SDK_BACKOFF : SDK_THROTTLING_BACKOFF;
    return Optional.of(Duration.ofNanos(jitter.nextLong(base.toNanos() << (tries - 1))));
  }

  private @Nullable String reasonToThrottle(Call call, Allowance allowance) {
    throttles.removeIf(Throttle::isLifted);
    for (Throttle throttle : throttles) {
      if (throttle.strikes(call)) {
        return "the test chose it";
      }
    }
    if (call.step() == Step.VERIFY) {
      return null; // Describing a table takes no capacity.
    }
    if (allowance.partitions().isEmpty(call.key().partition(), time.nanoTime())) {
      return "its partition key is over capacity";
    }
    return allowance.table().isEmpty("", time.nanoTime()) ? "the table is over capacity" : null;
  }

  private void bill(Call call, Allowance allowance, long units) {
    if (call.step() != Step.SCAN) {
      allowance.partitions().take(call.key().partition(), units, time.nanoTime());
    }
    allowance.table().take("", units, time.nanoTime());
    Usage billed = call.isWrite() ? new Usage(1, 0, units, 0) : new Usage(1, 0, 0, units);
    usage.merge(call.step(), billed, Usage::plus);
  }

  /**
   * A write costs the larger of the old item and the new, even if its condition fails; if it fails
   * because there is no item, it costs one unit. A read costs all that it returns.
   */
  private long units(Call call, int sizeBefore, @Nullable Object answer) {
    if (!call.isWrite()) {
      return call.step() == Step.VERIFY ? 0 : roundUp(sizeOf(answer), READ_UNIT_BYTES);
    }
    if (sizeBefore == 0 && Boolean.FALSE.equals(answer)) {
      return 1;
    }
    long sizeAfter = sizeOf(call.item().isPresent() ? call.item() : answer);
    return roundUp(Math.max(sizeBefore, sizeAfter), WRITE_UNIT_BYTES);
  }

  private int storedSize(Call call) {
    return table.read(call.key()).join().map(Item::size).orElse(0);
  }

  private static long sizeOf(@Nullable Object answer) {
    if (answer instanceof Item item) {
      return item.size();
    } else if (answer instanceof Optional<?> found) {
      return sizeOf(found.orElse(null));
    } else if (answer instanceof Storage.Page page) {
      return Math.round(page.readUnits() * READ_UNIT_BYTES);
    } else if (answer instanceof List<?> items) {
      return items.stream().mapToLong(LimitedService::sizeOf).sum();
    }
    return 0;
  }

  private static long roundUp(long bytes, int unitBytes) {
    return Math.max(1, (bytes + unitBytes - 1) / unitBytes);
  }
}
