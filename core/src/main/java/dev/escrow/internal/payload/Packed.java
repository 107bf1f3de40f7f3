package dev.escrow.internal.payload;

import dev.escrow.internal.record.Payload;
import dev.escrow.storage.Value;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value ready for a head.
 *
 * @param base the snapshot that the payload names, if it names one
 * @param size the value's encoded size
 */
public record Packed(Payload payload, @Nullable Snapshot base, int size) {
  /** The most that a delta may hold, so that a head always has room for two and a lock. */
  static final int MAX_DELTA = 64 * 1024;

  /** Compresses against the snapshot, unless the value has shrunk too far to be worth one. */
  static Packed against(@Nullable Snapshot base, byte[] bytes) {
    if (base != null && bytes.length >= base.bytes().length / 4) {
      return base.with(Compression.compress(bytes, base.bytes()), bytes.length);
    }
    Value.Bytes frame = new Value.Bytes(Compression.compress(bytes, null));
    return new Packed(new Payload(null, 0, frame), null, bytes.length);
  }

  /** The bytes as a payload with no snapshot, if a head has room for that. Workers only. */
  public static Optional<Payload> inline(byte[] bytes) {
    return Optional.of(against(null, bytes)).filter(Packed::fitsInHead).map(Packed::payload);
  }

  boolean fitsInHead() {
    return payload.deltaSize() <= MAX_DELTA;
  }
}
