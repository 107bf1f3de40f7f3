package dev.escrow.internal.codec;

import dev.escrow.internal.codec.json.UnknownProperties;
import java.util.List;
import java.util.function.Supplier;

/** A value that is kept as the very bytes that were checked. */
final class Encoded<T> implements Checked<T> {
  private final Supplier<T> value;
  private final byte[] bytes;
  private final UnknownProperties unknowns;
  private final List<String> migrations;

  Encoded(Supplier<T> value, byte[] bytes, UnknownProperties unknowns, List<String> migrations) {
    this.value = value;
    this.bytes = bytes;
    this.unknowns = unknowns;
    this.migrations = migrations;
  }

  @Override
  public T get() {
    return value.get();
  }

  @Override
  public byte[] bytes() {
    return bytes;
  }

  @Override
  public List<String> migrations() {
    return migrations;
  }

  /** What {@link #bytes()} holds and {@link #get()} does not. */
  UnknownProperties unknowns() {
    return unknowns;
  }
}
