package dev.escrow.internal.record;

import dev.escrow.storage.Value;
import org.jspecify.annotations.Nullable;

/**
 * A value's bytes, as a head holds them: a snapshot, one zstd frame, or a frame that has the
 * snapshot as its dictionary.
 *
 * @param chunks how many chunks the snapshot has
 */
public record Payload(@Nullable String snapshot, int chunks, Value.@Nullable Bytes delta) {
  private static final int MAX_CHUNKS = 64;

  /** The size of the part that lives in the head. */
  public int deltaSize() {
    return delta == null ? 0 : delta.size();
  }

  static Payload read(FieldReader fields) {
    if (!fields.has("snapshot")) {
      return new Payload(null, 0, fields.bytes("zstd"));
    }
    return new Payload(
        fields.text("snapshot"),
        (int) fields.whole("chunks", MAX_CHUNKS),
        fields.has("delta") ? fields.bytes("delta") : null);
  }

  Value toValue() {
    FieldWriter fields = new FieldWriter();
    return snapshot == null
        ? fields.put("zstd", delta).toValue()
        : fields.text("snapshot", snapshot).whole("chunks", chunks).put("delta", delta).toValue();
  }
}
