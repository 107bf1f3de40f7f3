package dev.escrow.testing;

import java.util.HashMap;
import java.util.Map;

/**
 * A token bucket for each key, which holds one second's units. A request is admitted while any are
 * left, and may overdraw them, so that one larger than the bucket still passes. One thread.
 */
final class TokenBuckets {
  private static final long SECOND = 1_000_000_000;

  private final long unitsPerSecond;

  /** When each bucket will be full again. A bucket that is missing is full. */
  private final Map<String, Long> fullAt = new HashMap<>();

  private long sweptAt;

  TokenBuckets(long unitsPerSecond) {
    this.unitsPerSecond = unitsPerSecond;
  }

  boolean isEmpty(String key, long now) {
    return fullAt.getOrDefault(key, now) - now >= SECOND;
  }

  void take(String key, long units, long now) {
    if (now - sweptAt >= SECOND) {
      fullAt.values().removeIf(time -> time <= now);
      sweptAt = now;
    }
    long refill = units * SECOND / unitsPerSecond;
    if (refill > 0) {
      fullAt.put(key, Math.max(now, fullAt.getOrDefault(key, now)) + refill);
    }
  }
}
