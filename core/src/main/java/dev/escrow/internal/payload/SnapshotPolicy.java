package dev.escrow.internal.payload;

import dev.escrow.internal.format.DeltaCost;

/** Decides when a new snapshot pays for itself, by DynamoDB's price of a unit per started KB. */
public final class SnapshotPolicy {
  private static final int UNIT = 1024;

  /** Room for the growth of a write or two, since a snapshot is taken in the background. */
  private static final int FORESIGHT = 128;

  /** Bounds the waste on data that changes wholly with each write, which no snapshot helps. */
  private static final int PATIENCE = 3;

  private static final int CHUNK_OVERHEAD = 128;

  private SnapshotPolicy() {}

  /** The units that deltas add to a head of this size. */
  static int excess(int headSize, int deltaSize) {
    return units(headSize) - units(headSize - deltaSize);
  }

  /** Whether to replace the data's snapshot, given the latest head and the wear up to it. */
  static boolean isDue(Packed data, DeltaCost deltaCost, int headSize, int deltaSize) {
    Snapshot base = data.base();
    int delta = data.payload().deltaSize();
    if (delta == 0) {
      return false;
    }
    if (base == null && delta > UNIT) {
      return true;
    }
    long writeAndDelete = 2L * units((base == null ? delta : base.storedSize()) + CHUNK_OVERHEAD);
    // A growing delta: the next write would cost more than the average, snapshot included.
    long next = excess(headSize + FORESIGHT, deltaSize);
    // A delta that jumped and then stood still never passes the average, but keeps costing.
    return next * deltaCost.writes() > writeAndDelete + deltaCost.excess()
        || deltaCost.excess() >= PATIENCE * writeAndDelete;
  }

  private static int units(int size) {
    return (size + UNIT - 1) / UNIT;
  }
}
