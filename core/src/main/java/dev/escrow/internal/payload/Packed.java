package dev.escrow.internal.payload;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.internal.compression.Compression;
import dev.escrow.internal.format.Payload;
import dev.escrow.storage.Value;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value ready for a head: a payload, and the stack that it names. Immutable. */
public final class Packed {
  /** The most that a delta or a patch may hold, so that a head has room for both and a lock. */
  private static final int MAX_DELTA = 64 * 1024;

  private final Payload payload;
  private final @Nullable LayerStack base;
  private final int size;
  private final int latestChange;

  /** The bytes are quickly made again, so an idle profile need not hold them. */
  private volatile WeakReference<byte[]> bytes;

  Packed(Payload payload, @Nullable LayerStack base, byte[] bytes, int latestChange) {
    this.payload = payload;
    this.base = base;
    this.size = bytes.length;
    this.latestChange = latestChange;
    this.bytes = new WeakReference<>(bytes);
  }

  /** The value at the top of a stack. */
  static Packed topOf(LayerStack stack) {
    return new Packed(stack.under(null), stack, stack.bytes(), 0);
  }

  /**
   * Packs bytes as a delta on the stack, or whole if the stack no longer helps. Empty if a head has
   * no room for the result. Workers only.
   *
   * @param previous the data that these bytes replace
   */
  static Optional<Packed> against(
      @Nullable LayerStack base, byte[] bytes, @Nullable Packed previous) {
    return pack(base, bytes, previous == null ? 0 : previous.sizeOfChangeTo(bytes));
  }

  /** The bytes as a payload with no snapshot, if a head has room for that. Workers only. */
  public static Optional<Payload> inline(byte[] bytes) {
    return pack(null, bytes, 0).map(Packed::payload);
  }

  /** The same value with no patch, as {@link #against}. */
  Optional<Packed> repacked(@Nullable LayerStack onto) {
    return pack(onto, bytes(), latestChange);
  }

  private static Optional<Packed> pack(@Nullable LayerStack base, byte[] bytes, int change) {
    if (base == null || bytes.length < base.bytes().length / 4) {
      return whole(Compression.compress(bytes), bytes, change);
    }
    byte[] delta = edit(base.bytes(), bytes);
    if (delta.length > Math.max(SealPolicy.UNIT, base.snapshot().storedSize() / 2)) {
      byte[] frame = Compression.compress(bytes);
      if (frame.length <= delta.length) {
        return whole(frame, bytes, change);
      }
    }
    return inHead(delta).map(it -> new Packed(base.under(it), base, bytes, change));
  }

  private static Optional<Packed> whole(byte[] frame, byte[] bytes, int change) {
    return inHead(frame).map(it -> new Packed(new Payload(null, 0, it, null), null, bytes, change));
  }

  /**
   * A draft as a patch on this, which must have none, if a head has room for it. The patch is made
   * against what the payload holds, never a fresh encoding, which may differ. Workers only.
   */
  Optional<Packed> patchedTo(byte[] draft) {
    return inHead(edit(bytes(), draft))
        .map(patch -> new Packed(payload.withPatch(patch), base, draft, patch.size()));
  }

  /** The same data, as the next write finds it if it changes nothing. */
  Packed unchanged() {
    return latestChange == 0 ? this : new Packed(this);
  }

  private Packed(Packed same) {
    this.payload = same.payload;
    this.base = same.base;
    this.size = same.size;
    this.latestChange = 0;
    this.bytes = same.bytes;
  }

  private int sizeOfChangeTo(byte[] next) {
    return edit(bytes(), next).length;
  }

  private static byte[] edit(byte[] from, byte[] to) {
    return EditWriter.write(Differ.between(from, to), to);
  }

  private static Optional<Value.Bytes> inHead(byte[] stored) {
    return stored.length <= MAX_DELTA ? Optional.of(new Value.Bytes(stored)) : Optional.empty();
  }

  /** Applies what a head holds to its stack. Workers only. */
  static byte[] unpack(@Nullable ProfileId profile, Payload payload, @Nullable LayerStack base) {
    byte[] bytes = base == null ? null : base.bytes();
    for (Value.Bytes part : Arrays.asList(payload.delta(), payload.patch())) {
      if (part != null && bytes != null && EditReader.isEdit(part.array())) {
        EditReader reader = new EditReader(profile, bytes);
        reader.read(part.array());
        bytes = reader.result();
      } else if (part != null) {
        bytes = Compression.decompress(profile, part.array(), bytes);
      }
    }
    return requireNonNull(bytes);
  }

  public Payload payload() {
    return payload;
  }

  /** The value's encoded size. */
  public int size() {
    return size;
  }

  /** The stack that the payload names, if it names one. */
  @Nullable LayerStack base() {
    return base;
  }

  /** The size of the delta that this value would have if the one before it had been sealed. */
  int latestChange() {
    return latestChange;
  }

  /** The very bytes that the payload unpacks to. Workers only. */
  byte[] bytes() {
    byte[] held = bytes.get();
    if (held == null) {
      held = unpack(null, payload, base);
      bytes = new WeakReference<>(held);
    }
    return held;
  }
}
