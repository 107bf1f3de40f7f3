package dev.escrow.internal.format;

import dev.escrow.storage.Value;

/**
 * What a head's writes have cost since its snapshot was taken. It is stored so that short locks add
 * up.
 *
 * @param excess the write units that deltas added to those writes
 */
public record DeltaCost(long writes, long excess) {
  public static final DeltaCost NONE = new DeltaCost(0, 0);

  /** The wear after one more write. */
  public DeltaCost plus(long units) {
    return new DeltaCost(writes + 1, excess + units);
  }

  static DeltaCost read(FieldReader fields) {
    return new DeltaCost(fields.whole("writes"), fields.whole("excess"));
  }

  Value toValue() {
    return new FieldWriter().whole("writes", writes).whole("excess", excess).toValue();
  }
}
