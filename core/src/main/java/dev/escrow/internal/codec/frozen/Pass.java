package dev.escrow.internal.codec.frozen;

import dev.escrow.internal.codec.value.Refusal;
import org.jspecify.annotations.Nullable;

/** One walk over a value, on one thread. A verifying walk also checks and sizes what is new. */
final class Pass {
  /** Past these, a full read-back decides. They also end a walk over a value that is absurd. */
  static final int MOST_GROWTH = 4 << 20;

  static final int NULL_BYTES = "null".length();

  private static final int MOST_DEPTH = Refusal.MAX_DEPTH - 10;

  private final boolean verifying;
  private long growth;
  private int depth;

  /** Ends a walk that cannot vouch for its result. */
  static final class Unverifiable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unverifiable() {
      super(null, null, false, false);
    }
  }

  Pass(boolean verifying) {
    this.verifying = verifying;
  }

  static void require(boolean certain) {
    if (!certain) {
      throw new Unverifiable();
    }
  }

  boolean isVerifying() {
    return verifying;
  }

  long growth() {
    return growth;
  }

  /**
   * Counts bytes that the new encoding may have and the old did not. A negative count is of bytes
   * that the old one surely had and the new one has not.
   */
  void grow(long bytes) {
    growth += bytes;
    require(!verifying || growth <= MOST_GROWTH);
  }

  /** Gives up on a container before it is copied, if its commas alone would be too many. */
  void admit(int elements) {
    require(elements <= MOST_GROWTH);
  }

  @Nullable Object freeze(Shape shape, @Nullable Object value, @Nullable Object prior) {
    if (value == null) {
      require(!verifying || shape.readsNullAsNull());
      grow(
          NULL_BYTES
              - (verifying && prior != null && shape instanceof Leaf leaf
                  ? leaf.sizeOf(prior)
                  : 0));
      return null;
    } else if (value == prior) {
      return prior;
    }
    require(++depth <= MOST_DEPTH || !verifying);
    Object frozen = shape.freeze(value, prior, this);
    depth--;
    return frozen;
  }
}
