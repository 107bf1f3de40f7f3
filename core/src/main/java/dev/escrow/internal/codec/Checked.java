package dev.escrow.internal.codec;

import java.util.List;

/** An immutable value that is known to be storable. Compared by identity. */
public interface Checked<T> {
  /** The value for game code: deeply frozen and free, or else a fresh copy. */
  T get();

  /** The encoding, which nobody may change. It may be made anew for each call. */
  byte[] bytes();

  /** Whether Escrow's own mapper wrote {@link #bytes()}, so that they are certainly JSON. */
  default boolean isStandardJson() {
    return false;
  }

  /** Whether {@link #bytes()} holds a newer server's properties, which {@link #get()} lacks. */
  default boolean hasUnknowns() {
    return false;
  }

  /** The list to store beside {@link #bytes()}. Only a {@link Schema} reads its entries. */
  List<String> migrations();
}
