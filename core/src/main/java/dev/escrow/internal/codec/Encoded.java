package dev.escrow.internal.codec;

import dev.escrow.internal.codec.json.UnknownProperties;
import java.util.List;
import java.util.function.Supplier;

/**
 * A value that is kept as the very bytes that were checked.
 *
 * @param unknowns what {@link #bytes()} holds and {@link #get()} does not
 */
@SuppressWarnings("ArrayRecordComponent") // Each has its own supplier, so it equals only itself.
record Encoded<T>(
    Supplier<T> value, byte[] bytes, UnknownProperties unknowns, List<String> migrations)
    implements Checked<T> {

  @Override
  public T get() {
    return value.get();
  }

  @Override
  public boolean hasUnknowns() {
    return !unknowns.isEmpty();
  }
}
