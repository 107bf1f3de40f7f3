package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.Optional;

/** Part of a snapshot: an immutable item in its head's partition, with its writer's epoch. */
public final class Chunk {
  /** What the sort keys of chunks start with. */
  public static final String PREFIX = "chunk#";

  private Chunk() {}

  public static Key key(Address address, String snapshot, int index) {
    return new Key(address.partition(), PREFIX + snapshot + "#" + index);
  }

  public static Item item(Key key, long writerEpoch, byte[] bytes) {
    return new FieldWriter()
        .put("bytes", new Value.Bytes(bytes))
        .toItem(key, new Version(writerEpoch, 0));
  }

  /** The snapshot that an item with this key is part of, if it is a chunk. */
  public static Optional<String> snapshotOf(Key key) {
    int end = key.sort().lastIndexOf('#');
    return key.sort().startsWith(PREFIX) && end >= PREFIX.length()
        ? Optional.of(key.sort().substring(PREFIX.length(), end))
        : Optional.empty();
  }

  public static byte[] bytes(Address address, Item item) {
    return FieldReader.of(item, "chunk", address.id()).bytes("bytes").array();
  }
}
