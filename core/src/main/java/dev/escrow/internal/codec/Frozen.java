package dev.escrow.internal.codec;

import dev.escrow.internal.codec.value.Format;
import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A deeply immutable value of a plain class. It is encoded only when it is written. */
final class Frozen<T> implements Checked<T> {
  private final T value;
  private final Format<T> format;
  private final List<String> migrations;

  /**
   * Never below the encoded size. A change of a scalar keeps it as tight as it was. Other changes
   * may loosen it, and each encoding makes it exact.
   */
  private volatile long sizeBound;

  /** The encoding, for as long as a payload or a draft holds it anyway. */
  private volatile @Nullable WeakReference<byte[]> encoding;

  Frozen(T value, Format<T> format, byte[] bytes, List<String> migrations) {
    this(value, format, bytes.length, migrations);
    this.encoding = new WeakReference<>(bytes);
  }

  Frozen(T value, Format<T> format, long sizeBound, List<String> migrations) {
    this.value = value;
    this.format = format;
    this.sizeBound = sizeBound;
    this.migrations = migrations;
  }

  @Override
  public T get() {
    return value;
  }

  @Override
  public byte[] bytes() {
    WeakReference<byte[]> last = encoding;
    byte[] bytes = last == null ? null : last.get();
    return bytes != null ? bytes : encode(SchemaSettings.MAX_BYTES);
  }

  @Override
  public boolean isStandardJson() {
    return true;
  }

  @Override
  public List<String> migrations() {
    return migrations;
  }

  long sizeBound() {
    return sizeBound;
  }

  /** Refuses a value that is over the limit. It measures only if the bound leaves that open. */
  void requireWithin(int limit) {
    if (sizeBound > limit) {
      encode(limit);
    }
  }

  private byte[] encode(int limit) {
    byte[] bytes = format.encode(value, limit);
    sizeBound = bytes.length;
    encoding = new WeakReference<>(bytes);
    return bytes;
  }
}
