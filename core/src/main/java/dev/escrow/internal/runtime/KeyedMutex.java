package dev.escrow.internal.runtime;

import dev.escrow.ProfileId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A serial queue for each key, which exists only while someone is in it. */
public final class KeyedMutex<K> {
  private final EventLoop loop;
  private final Map<K, AsyncMutex> queues = new HashMap<>();

  public KeyedMutex(EventLoop loop) {
    this.loop = loop;
  }

  /** As {@link AsyncMutex#join}. */
  public AsyncMutex.Ticket join(K key, @Nullable ProfileId subject) {
    return queues
        .computeIfAbsent(key, absent -> new AsyncMutex(loop, () -> queues.remove(key)))
        .join(subject);
  }

  /** As {@link AsyncMutex#evictWaiters}. */
  public void evictWaiters(K key, RuntimeException reason) {
    AsyncMutex queue = queues.get(key);
    if (queue != null) {
      queue.evictWaiters(reason);
    }
  }
}
