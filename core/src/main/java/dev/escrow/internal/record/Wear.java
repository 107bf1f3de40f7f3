package dev.escrow.internal.record;

import dev.escrow.storage.Value;

/**
 * What a head's writes have cost since its snapshot was taken. It is stored so that short locks add
 * up.
 *
 * @param excess the write units that deltas added to those writes
 */
public record Wear(long writes, long excess) {
  public static final Wear NONE = new Wear(0, 0);

  /** The wear after one more write. */
  public Wear plus(long units) {
    return new Wear(writes + 1, excess + units);
  }

  static Wear read(FieldReader fields) {
    return new Wear(fields.whole("writes"), fields.whole("excess"));
  }

  Value toValue() {
    return new FieldWriter().whole("writes", writes).whole("excess", excess).toValue();
  }
}
