package dev.escrow.internal.payload;

import dev.escrow.internal.format.Payload;
import dev.escrow.storage.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a payload that is in chunks: a snapshot and the layers on it. It keeps only the bytes
 * at its top, which deltas are made against, and each layer's edit, for merging. Immutable.
 */
final class LayerStack {
  /**
   * The whole value, as it once was.
   *
   * @param storedSize after compression
   * @param size before it
   */
  record Snapshot(String id, int chunks, int storedSize, int size) {}

  /** An edit, in one chunk of a run. */
  record Layer(String run, int index, int storedSize, Edit edit) {}

  private final Snapshot snapshot;
  private final List<Layer> layers;
  private final List<Payload.Run> runs;
  private final byte[] bytes;

  LayerStack(Snapshot snapshot, List<Layer> layers, byte[] bytes) {
    this.snapshot = snapshot;
    this.layers = List.copyOf(layers);
    this.runs = runsOf(layers);
    this.bytes = bytes;
  }

  static List<Payload.Run> runsOf(List<Layer> layers) {
    List<Payload.Run> runs = new ArrayList<>();
    for (int i = 0; i < layers.size(); i++) {
      if (i + 1 == layers.size() || layers.get(i + 1).index() == 0) {
        runs.add(new Payload.Run(layers.get(i).run(), layers.get(i).index() + 1));
      }
    }
    return List.copyOf(runs);
  }

  Snapshot snapshot() {
    return snapshot;
  }

  /** The lowest is first. */
  List<Layer> layers() {
    return layers;
  }

  List<Payload.Run> runs() {
    return runs;
  }

  byte[] bytes() {
    return bytes;
  }

  Payload under(Value.@Nullable Bytes delta) {
    return new Payload(snapshot.id(), snapshot.chunks(), runs, delta, null);
  }
}
