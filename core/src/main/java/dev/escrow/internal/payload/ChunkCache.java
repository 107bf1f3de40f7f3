package dev.escrow.internal.payload;

import dev.escrow.internal.format.Address;
import dev.escrow.storage.Item;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of the shared profiles that were used last. Chunks never change, so none goes stale.
 */
public final class ChunkCache {
  private static final long MOST_BYTES = 32 << 20;

  private final Map<Address, List<Item>> chunks = new LinkedHashMap<>(4, 0.75f, true);
  private long bytes;

  public List<Item> of(Address address) {
    return chunks.getOrDefault(address, List.of());
  }

  /** Replaces what is kept for a profile. */
  public void put(Address address, List<Item> current) {
    bytes +=
        sizeOf(current)
            - sizeOf(current.isEmpty() ? chunks.remove(address) : chunks.put(address, current));
    for (Iterator<List<Item>> oldest = chunks.values().iterator();
        bytes > MOST_BYTES;
        oldest.remove()) {
      bytes -= sizeOf(oldest.next());
    }
  }

  private static long sizeOf(@Nullable List<Item> items) {
    return items == null ? 0 : items.stream().mapToLong(Item::size).sum();
  }
}
