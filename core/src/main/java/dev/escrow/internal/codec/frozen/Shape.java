package dev.escrow.internal.codec.frozen;

import org.jspecify.annotations.Nullable;

/** How to freeze the values of one declared type. */
interface Shape {
  /**
   * Returns a deeply immutable equal of a value: {@code prior} if it is the same, else the value
   * itself if it was immutable already, else a copy.
   *
   * @param prior a frozen, checked value of this shape and depth, which this one replaces. It is
   *     given to one call only, because that call counts the bytes that they share as free.
   */
  Object freeze(Object value, @Nullable Object prior, Pass pass);

  /** False for the optional types, whose null reads back as empty. */
  default boolean readsNullAsNull() {
    return true;
  }

  /** Whether what a record's constructor made of a frozen value is the same, and as immutable. */
  default boolean isFrozenCopy(Object copy, Object frozen) {
    return false;
  }
}
