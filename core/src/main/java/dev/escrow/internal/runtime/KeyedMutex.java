package dev.escrow.internal.runtime;

import dev.escrow.ProfileId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An {@link AsyncMutex} for each key, which exists only while someone holds it or waits for it. */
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
}
