package dev.escrow.internal.format;

import dev.escrow.storage.Value;
import org.jspecify.annotations.Nullable;

/**
 * A value's bytes, as a head holds them, in up to three layers. Each layer is a zstd frame whose
 * dictionary is the bytes that the layers beneath it give.
 *
 * @param snapshot the lowest layer, which is stored in chunks
 * @param chunks how many chunks the snapshot has
 * @param delta the profile's data, unless that is the snapshot as it is
 * @param patch a transaction's draft, as a change to the data
 */
public record Payload(
    @Nullable String snapshot,
    int chunks,
    Value.@Nullable Bytes delta,
    Value.@Nullable Bytes patch) {
  static final String PATCH = "patch";
  private static final int MAX_CHUNKS = 64;

  /** The size of the layers that live in the head. */
  public int deltaSize() {
    return (delta == null ? 0 : delta.size()) + (patch == null ? 0 : patch.size());
  }

  /** The same lower layers, under another patch or none. */
  public Payload withPatch(Value.@Nullable Bytes other) {
    return new Payload(snapshot, chunks, delta, other);
  }

  static Payload read(FieldReader fields) {
    Value.Bytes patch = fields.has(PATCH) ? fields.bytes(PATCH) : null;
    if (!fields.has("snapshot")) {
      return new Payload(null, 0, fields.bytes("zstd"), patch);
    }
    return new Payload(
        fields.text("snapshot"),
        (int) fields.whole("chunks", MAX_CHUNKS),
        fields.has("delta") ? fields.bytes("delta") : null,
        patch);
  }

  Value toValue() {
    FieldWriter fields = new FieldWriter().put(PATCH, patch);
    return snapshot == null
        ? fields.put("zstd", delta).toValue()
        : fields.text("snapshot", snapshot).whole("chunks", chunks).put("delta", delta).toValue();
  }
}
