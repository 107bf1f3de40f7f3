package dev.escrow.internal.async;

import dev.escrow.ProfileId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A serial queue for each key, which exists only while someone is in it. */
public final class KeyedTurns<K> {
  private final Loop loop;
  private final Map<K, Turns> queues = new HashMap<>();

  public KeyedTurns(Loop loop) {
    this.loop = loop;
  }

  /** As {@link Turns#join}. */
  public Turns.Turn join(K key, @Nullable ProfileId subject) {
    return queues
        .computeIfAbsent(key, absent -> new Turns(loop, () -> queues.remove(key)))
        .join(subject);
  }

  /** As {@link Turns#evictWaiters}. */
  public void evictWaiters(K key, RuntimeException reason) {
    Turns queue = queues.get(key);
    if (queue != null) {
      queue.evictWaiters(reason);
    }
  }
}
