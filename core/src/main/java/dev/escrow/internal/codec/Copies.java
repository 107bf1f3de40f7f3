package dev.escrow.internal.codec;

import dev.escrow.internal.codec.value.Format;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands out fresh copies of a mutable value. Checking the value left one copy that no game code has
 * seen, so the first caller gets that one. It is held weakly, so an idle profile keeps only its
 * bytes.
 */
final class Copies<T> implements Supplier<T> {
  private final Format<T> format;
  private final byte[] bytes;
  private final WeakReference<@Nullable T> unseen;

  Copies(Format<T> format, byte[] bytes, @Nullable T unseen) {
    this.format = format;
    this.bytes = bytes;
    this.unseen = new WeakReference<>(unseen);
  }

  @Override
  public T get() {
    T copy = takeUnseen();
    return copy != null ? copy : format.decode(bytes);
  }

  private synchronized @Nullable T takeUnseen() {
    T copy = unseen.get();
    unseen.clear();
    return copy;
  }
}
