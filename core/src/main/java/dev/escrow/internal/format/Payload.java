package dev.escrow.internal.format;

import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value's bytes, as a head holds them: a stack whose lower parts are in chunks. Each part is a
 * change to the bytes that the parts beneath it give.
 *
 * @param snapshot the lowest part, if any is in chunks
 * @param chunks how many chunks the snapshot has
 * @param layers the parts on the snapshot, lowest first
 * @param delta the profile's data, unless the chunks give that as it is
 * @param patch a transaction's draft, as a change to the data
 */
public record Payload(
    @Nullable String snapshot,
    int chunks,
    List<Run> layers,
    Value.@Nullable Bytes delta,
    Value.@Nullable Bytes patch) {
  /** The most layers that a stack may have. */
  public static final int MAX_LAYERS = 255;

  static final String PATCH = "patch";
  private static final String LAYERS = "layers";
  private static final int MAX_CHUNKS = 64;

  /**
   * Layers that one holder stored in a row, one to a chunk. They share an id, so a head names any
   * number of them in ten bytes.
   *
   * @param id {@link #ID_LENGTH} characters of URL-safe base64
   */
  public record Run(String id, int count) {
    public static final int ID_LENGTH = 12;
    private static final int ID_BYTES = 9;
    private static final int BYTES = ID_BYTES + 1;
  }

  /** A payload with no layers. */
  public Payload(
      @Nullable String snapshot,
      int chunks,
      Value.@Nullable Bytes delta,
      Value.@Nullable Bytes patch) {
    this(snapshot, chunks, List.of(), delta, patch);
  }

  /** The size of the parts that live in the head. */
  public int deltaSize() {
    return (delta == null ? 0 : delta.size()) + patchSize();
  }

  public int patchSize() {
    return patch == null ? 0 : patch.size();
  }

  /** The same lower parts, under another patch or none. */
  public Payload withPatch(Value.@Nullable Bytes other) {
    return new Payload(snapshot, chunks, layers, delta, other);
  }

  /** The snapshot's chunks and then the layers', in order. */
  public List<Key> chunkKeys(Address address) {
    List<Key> keys = new ArrayList<>();
    for (Run run : allRuns()) {
      for (int index = 0; index < run.count; index++) {
        keys.add(Chunk.key(address, run.id, index));
      }
    }
    return keys;
  }

  /** Whether this needs a chunk of its head's partition. */
  boolean names(Key chunk) {
    return allRuns().stream().anyMatch(run -> Chunk.isAmong(chunk, run.id, run.count));
  }

  private List<Run> allRuns() {
    List<Run> all = new ArrayList<>(layers);
    if (snapshot != null) {
      all.add(0, new Run(snapshot, chunks));
    }
    return all;
  }

  static Payload read(FieldReader fields) {
    Value.Bytes patch = fields.has(PATCH) ? fields.bytes(PATCH) : null;
    if (!fields.has("snapshot")) {
      return new Payload(null, 0, fields.bytes("zstd"), patch);
    }
    return new Payload(
        fields.text("snapshot"),
        (int) fields.whole("chunks", MAX_CHUNKS),
        fields.has(LAYERS) ? readLayers(fields) : List.of(),
        fields.has("delta") ? fields.bytes("delta") : null,
        patch);
  }

  private static List<Run> readLayers(FieldReader fields) {
    ByteBuffer stored = ByteBuffer.wrap(fields.bytes(LAYERS).array());
    List<Run> runs = new ArrayList<>();
    for (int total = 0; stored.hasRemaining(); ) {
      if (stored.remaining() < Run.BYTES) {
        throw fields.damaged(LAYERS);
      }
      byte[] id = new byte[Run.ID_BYTES];
      int count = Byte.toUnsignedInt(stored.get(id).get());
      total += count;
      if (count == 0 || total > MAX_LAYERS) {
        throw fields.damaged(LAYERS);
      }
      runs.add(new Run(Base64.getUrlEncoder().encodeToString(id), count));
    }
    return List.copyOf(runs);
  }

  Value toValue() {
    FieldWriter fields = new FieldWriter().put(PATCH, patch);
    if (snapshot == null) {
      return fields.put("zstd", delta).toValue();
    }
    ByteBuffer runs = ByteBuffer.allocate(layers.size() * Run.BYTES);
    layers.forEach(run -> runs.put(Base64.getUrlDecoder().decode(run.id)).put((byte) run.count));
    return fields
        .text("snapshot", snapshot)
        .whole("chunks", chunks)
        .put(LAYERS, layers.isEmpty() ? null : new Value.Bytes(runs.array()))
        .put("delta", delta)
        .toValue();
  }
}
