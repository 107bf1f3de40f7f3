package dev.escrow.internal.codec.json;

import dev.escrow.internal.codec.value.Refusal;
import java.io.ByteArrayOutputStream;

/** Keeps an encoding up to its limit. Past that it only counts, for the error, and not for ever. */
final class BoundedOutput extends ByteArrayOutputStream {
  private static final long MOST_COUNTED = 64 << 20;

  private final int limit;
  private long total;

  BoundedOutput(int limit) {
    super(0);
    this.limit = limit;
  }

  @Override
  public synchronized void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    total += length;
    if (total <= limit) {
      super.write(bytes, offset, length);
    } else if (total > MOST_COUNTED) {
      throw Refusal.tooLarge("the start of the data alone", total, limit);
    }
  }

  /** Everything written, if it was within the limit. */
  synchronized byte[] finish() {
    if (total > limit) {
      throw Refusal.tooLarge("the data", total, limit);
    }
    return count == buf.length ? buf : toByteArray();
  }
}
