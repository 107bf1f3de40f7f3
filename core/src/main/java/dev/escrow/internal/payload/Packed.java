package dev.escrow.internal.payload;

import dev.escrow.internal.format.Payload;
import dev.escrow.storage.Value;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value ready for a head: a payload, and the very bytes that it unpacks to. Immutable. */
public final class Packed {
  /** The most that a delta or a patch may hold, so that a head has room for both and a lock. */
  private static final int MAX_DELTA = 64 * 1024;

  private final Payload payload;
  private final @Nullable Snapshot base;
  private final byte[] bytes;

  Packed(Payload payload, @Nullable Snapshot base, byte[] bytes) {
    this.payload = payload;
    this.base = base;
    this.bytes = bytes;
  }

  /**
   * Compresses against the snapshot, unless the value has shrunk too far to be worth one. Empty if
   * a head has no room for the result. Workers only.
   */
  static Optional<Packed> against(@Nullable Snapshot base, byte[] bytes) {
    if (base != null && bytes.length >= base.bytes().length / 4) {
      return frame(bytes, base.bytes()).map(delta -> base.with(delta, bytes));
    }
    return frame(bytes, null).map(all -> new Packed(new Payload(null, 0, all, null), null, bytes));
  }

  /**
   * A draft as a patch on this, which must have none, if a head has room for it. The dictionary is
   * what the payload holds, never a fresh encoding, which may differ. Workers only.
   */
  Optional<Packed> patchedTo(byte[] draft) {
    return frame(draft, bytes).map(patch -> new Packed(payload.withPatch(patch), base, draft));
  }

  private static Optional<Value.Bytes> frame(byte[] bytes, byte @Nullable [] dictionary) {
    byte[] frame = Compression.compress(bytes, dictionary);
    return frame.length <= MAX_DELTA ? Optional.of(new Value.Bytes(frame)) : Optional.empty();
  }

  public Payload payload() {
    return payload;
  }

  /** The value's encoded size. */
  public int size() {
    return bytes.length;
  }

  /** The snapshot that the payload names, if it names one. */
  @Nullable Snapshot base() {
    return base;
  }

  byte[] bytes() {
    return bytes;
  }
}
