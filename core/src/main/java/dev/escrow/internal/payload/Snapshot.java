package dev.escrow.internal.payload;

import dev.escrow.internal.format.Payload;
import dev.escrow.storage.Value;
import org.jspecify.annotations.Nullable;

/** A stored snapshot, with the bytes that deltas are made against. Immutable. */
public final class Snapshot {
  private final String id;
  private final int chunks;
  private final int storedSize;
  private final byte[] bytes;

  Snapshot(String id, int chunks, int storedSize, byte[] bytes) {
    this.id = id;
    this.chunks = chunks;
    this.storedSize = storedSize;
    this.bytes = bytes;
  }

  String id() {
    return id;
  }

  int storedSize() {
    return storedSize;
  }

  byte[] bytes() {
    return bytes;
  }

  /** These bytes, as a delta against this snapshot; or the snapshot's own if there is none. */
  Packed with(Value.@Nullable Bytes delta, byte[] unpacked) {
    return new Packed(new Payload(id, chunks, delta, null), this, unpacked);
  }
}
