package dev.escrow.testing;

import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * How much a cluster's table serves, and how fast. A write unit is 1 KB and a read unit is 4 KB.
 * Immutable: start from {@link #dynamoDb()} and change what you need.
 */
public final class Limits {
  private static final Capacity UNLIMITED = new Capacity(Long.MAX_VALUE, Long.MAX_VALUE);

  private final Capacity partition;
  private final Capacity table;
  private final Latency latency;
  private final boolean sdkRetries;

  /** Units a second. */
  record Capacity(long writeUnits, long readUnits) {
    Capacity {
      if (writeUnits < 1 || readUnits < 1) {
        throw new IllegalArgumentException(
            "capacity must be positive: " + writeUnits + " write and " + readUnits + " read units");
      }
    }
  }

  private record Latency(Duration fastest, Duration slowest, double tailShare, Duration tail) {
    Latency {
      if (fastest.isNegative() || slowest.compareTo(fastest) < 0) {
        throw new IllegalArgumentException("a latency cannot be " + fastest + " to " + slowest);
      }
      if (!(tailShare >= 0 && tailShare <= 1) || tail.isNegative()) {
        throw new IllegalArgumentException(
            "a tail needs a share from 0 to 1 and a delay that is not negative: "
                + tailShare
                + ", "
                + tail);
      }
    }
  }

  private Limits(Capacity partition, Capacity table, Latency latency, boolean sdkRetries) {
    this.partition = partition;
    this.table = table;
    this.latency = latency;
    this.sdkRetries = sdkRetries;
  }

  /** What a cluster starts with: any amount is served, and a request takes 4 to 8 ms. */
  public static Limits none() {
    var latency = new Latency(Duration.ofMillis(4), Duration.ofMillis(8), 0, Duration.ZERO);
    return new Limits(UNLIMITED, UNLIMITED, latency, false);
  }

  /**
   * Each partition key serves 1,000 write units and 3,000 read units a second, and the table has no
   * limit of its own. A request takes 5 to 10 ms, and one in a hundred up to 100 ms longer.
   */
  public static Limits dynamoDb() {
    return none()
        .withPartitionCapacity(1_000, 3_000)
        .withLatency(Duration.ofMillis(5), Duration.ofMillis(10))
        .withTail(0.01, Duration.ofMillis(100));
  }

  /** Sets the units that each partition key serves in a second. */
  public Limits withPartitionCapacity(long writeUnits, long readUnits) {
    return new Limits(new Capacity(writeUnits, readUnits), table, latency, sdkRetries);
  }

  /** Sets the units that the whole table serves in a second. */
  public Limits withTableCapacity(long writeUnits, long readUnits) {
    return new Limits(partition, new Capacity(writeUnits, readUnits), latency, sdkRetries);
  }

  /** Spreads round trips evenly over this range. */
  public Limits withLatency(Duration fastest, Duration slowest) {
    var changed = new Latency(fastest, slowest, latency.tailShare(), latency.tail());
    return new Limits(partition, table, changed, sdkRetries);
  }

  /** Makes this share of requests, from 0 to 1, take up to this much longer. */
  public Limits withTail(double share, Duration longestDelay) {
    var changed = new Latency(latency.fastest(), latency.slowest(), share, longestDelay);
    return new Limits(partition, table, changed, sdkRetries);
  }

  /**
   * Tries each call up to four times before the server hears of its failure, as an adapter does
   * that leaves the AWS SDK's retries on. Under throttling, that takes about four seconds.
   */
  public Limits withSdkRetries() {
    return new Limits(partition, table, latency, true);
  }

  Capacity partition() {
    return partition;
  }

  Capacity table() {
    return table;
  }

  boolean hasSdkRetries() {
    return sdkRetries;
  }

  Duration drawRoundTrip(RandomGenerator random) {
    long nanos = draw(random, latency.fastest(), latency.slowest());
    boolean late = latency.tailShare() > 0 && random.nextDouble() < latency.tailShare();
    return Duration.ofNanos(late ? nanos + draw(random, Duration.ZERO, latency.tail()) : nanos);
  }

  private static long draw(RandomGenerator random, Duration least, Duration most) {
    return least.equals(most) ? least.toNanos() : random.nextLong(least.toNanos(), most.toNanos());
  }
}
