package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A layer, or part of a snapshot: an immutable item in its head's partition, with its writer's
 * epoch.
 */
public final class Chunk {
  /** What the sort keys of chunks start with. */
  public static final String PREFIX = "chunk#";

  private static final Pattern INDEX = Pattern.compile("[0-9]{1,3}");

  private Chunk() {}

  public static Key key(Address address, String id, int index) {
    return new Key(address.partition(), PREFIX + id + "#" + index);
  }

  public static Item item(Key key, long writerEpoch, byte[] bytes) {
    return new FieldWriter()
        .put("bytes", new Value.Bytes(bytes))
        .toItem(key, new Version(writerEpoch, 0));
  }

  /** The snapshot or the run of layers that an item with this key is part of, if it is a chunk. */
  public static Optional<String> snapshotOf(Key key) {
    int end = key.sort().lastIndexOf('#');
    return key.sort().startsWith(PREFIX) && end >= PREFIX.length()
        ? Optional.of(key.sort().substring(PREFIX.length(), end))
        : Optional.empty();
  }

  /** Whether a key is that of one of the first {@code count} chunks with this id. */
  static boolean isAmong(Key key, String id, int count) {
    String start = PREFIX + id + "#";
    if (!key.sort().startsWith(start)) {
      return false;
    }
    String index = key.sort().substring(start.length());
    return INDEX.matcher(index).matches() && Integer.parseInt(index) < count;
  }

  public static byte[] bytes(Address address, Item item) {
    return FieldReader.of(item, "chunk", address.id()).bytes("bytes").array();
  }
}
