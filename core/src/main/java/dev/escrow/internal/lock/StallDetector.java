package dev.escrow.internal.lock;

import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.storage.Version;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Remembers since when each of some records has stood at one version, by this server's own
 * monotonic clock. Observations outlive the call that made them.
 */
final class StallDetector<K> {
  private static final int CAPACITY = 10_000;

  private record Seen(Version version, long at) {}

  private final EventLoop loop;
  private final Map<K, Seen> seen = new LinkedHashMap<>(4, 0.75f, /* accessOrder= */ true);

  StallDetector(EventLoop loop) {
    this.loop = loop;
  }

  /**
   * Notes the answer to a read, and returns how long that version has surely stood: from the first
   * answer that showed it to the moment when this read was asked for.
   */
  Duration observe(K key, Version version, long askedAt) {
    Seen first = seen.get(key);
    if (first != null && first.version.equals(version)) {
      return Duration.ofNanos(Math.max(0, askedAt - first.at));
    }
    seen.put(key, new Seen(version, loop.now()));
    if (seen.size() > CAPACITY) {
      seen.remove(seen.keySet().iterator().next());
    }
    return Duration.ZERO;
  }

  /** Starts the count afresh at the next observation. */
  void forget(K key) {
    seen.remove(key);
  }
}
