package dev.escrow.internal.payload;

import static dev.escrow.internal.payload.SealPolicy.UNIT;
import static dev.escrow.internal.payload.SealPolicy.units;

import dev.escrow.internal.codec.SchemaSettings;
import dev.escrow.internal.compression.Compression;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.payload.LayerStack.Layer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to store so that a stack gives a value with no delta: one more layer, which may replace the
 * top few, or else a new snapshot. Every merge is paid for in writes and deletions, so layers pile
 * up for as long as heads stay small and loads stay cheap. Pure, and for workers only.
 */
final class Seal {
  /** More runs than this take too much of a head, and more layers too much of a load's time. */
  private static final int ROOMY_RUNS = 8;

  private static final int ROOMY_LAYERS = 128;

  /** What a chunk's key and field names usually add to its bill. */
  private static final int CHUNK_OVERHEAD = 124;

  static final int READ_UNIT = 4 * UNIT;

  private final byte[] bytes;
  private final byte[] stored;
  private final List<Layer> kept;
  private final @Nullable Edit edit;

  private Seal(byte[] bytes, byte[] stored, List<Layer> kept, @Nullable Edit edit) {
    this.bytes = bytes;
    this.stored = stored;
    this.kept = kept;
    this.edit = edit;
  }

  /**
   * Plans a seal.
   *
   * @param room the most that a chunk holds
   * @param extendsRun whether one more layer would join the stack's top run
   */
  static Seal of(@Nullable LayerStack stack, byte[] bytes, int room, boolean extendsRun) {
    if (stack == null) {
      return snapshot(bytes);
    }
    Edit edit = Differ.between(stack.bytes(), bytes);
    Seal layer = new Seal(bytes, EditWriter.write(edit, bytes), stack.layers(), edit);
    if (stack.layers().size() >= ROOMY_LAYERS
        || (!extendsRun && stack.runs().size() >= ROOMY_RUNS)) {
      layer = layer.merged(edit, room);
    }
    LayerStack.Snapshot old = stack.snapshot();
    long fresh = (long) old.storedSize() * bytes.length / Math.max(1, old.size());
    if (!layer.isReadable(room) || layer.storedOn(old) > readBudget(fresh)) {
      return snapshot(bytes);
    }
    if (fresh > 2L * Math.max(UNIT, layer.stored.length)) {
      return layer;
    }
    Seal snapshot = snapshot(bytes);
    return snapshot.writeUnits() <= layer.writeUnits() ? snapshot : layer;
  }

  private static Seal snapshot(byte[] bytes) {
    return new Seal(bytes, Compression.compress(bytes), List.of(), null);
  }

  /** A load may cost twice the read units of a fresh snapshot and a head. */
  private static long readBudget(long snapshot) {
    return 2L * READ_UNIT * ((snapshot + UNIT + READ_UNIT - 1) / READ_UNIT) - UNIT;
  }

  /**
   * Takes in each layer beneath that is no larger than all those above it. A byte's layer thus
   * doubles whenever it is written again, which bounds how often that is.
   */
  private Seal merged(Edit top, int room) {
    int lowest = kept.size();
    for (int size = stored.length; lowest > 0; size += kept.get(--lowest).storedSize()) {
      int beneath = kept.get(lowest - 1).storedSize();
      if (beneath > Math.max(UNIT, size) || size + beneath > room - UNIT) {
        break;
      }
    }
    List<Edit> edits = new ArrayList<>();
    kept.subList(lowest, kept.size()).forEach(layer -> edits.add(layer.edit()));
    edits.add(top);
    Edit all = Edit.compose(edits);
    return new Seal(bytes, EditWriter.write(all, bytes), kept.subList(0, lowest), all);
  }

  /** Whether the stack stays within the limits that readers enforce. */
  private boolean isReadable(int room) {
    long literals = kept.stream().mapToLong(layer -> layer.edit().literalSize()).sum();
    return stored.length <= room
        && kept.size() < Payload.MAX_LAYERS
        && LayerStack.runsOf(kept).size() < 3 * ROOMY_RUNS
        && literals + (edit == null ? 0 : edit.literalSize()) <= SchemaSettings.MAX_BYTES;
  }

  private long storedOn(LayerStack.Snapshot snapshot) {
    return snapshot.storedSize()
        + kept.stream().mapToLong(Layer::storedSize).sum()
        + stored.length
        + CHUNK_OVERHEAD * (snapshot.chunks() + kept.size() + 1L);
  }

  private int writeUnits() {
    return units(stored.length + CHUNK_OVERHEAD);
  }

  /** The value. */
  byte[] bytes() {
    return bytes;
  }

  /** What goes into chunks. */
  byte[] stored() {
    return stored;
  }

  /** The layers that stay beneath the new one. */
  List<Layer> kept() {
    return kept;
  }

  /** Null for a snapshot. */
  @Nullable Edit edit() {
    return edit;
  }
}
