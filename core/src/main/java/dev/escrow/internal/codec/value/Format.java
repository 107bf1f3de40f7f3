package dev.escrow.internal.codec.value;

/** A way to turn values into bytes and back. Every failure is a {@link Refusal}. */
public interface Format<T> {
  /** Encodes a value in at most {@code limit} bytes, to which no game code has a reference. */
  byte[] encode(T value, int limit);

  /** Decodes, to a fresh value, what {@link #encode} returned. */
  T decode(byte[] bytes);

  /** How this format's values are compared. */
  DeepEquality equality();

  /** Decodes a value's encoding, and returns that copy if it is the same as the value. */
  default T readBack(T value, byte[] bytes) {
    T copy = decode(bytes);
    requireSame(value, copy);
    return copy;
  }

  /** Refuses a value that holds NaN or infinity. */
  default void requireFinite(T value) {
    requireSame(value, value);
  }

  private void requireSame(T value, T copy) {
    try {
      equality().require(value, copy);
    } catch (Refusal refusal) {
      throw refusal;
    } catch (RuntimeException | StackOverflowError e) {
      throw Refusal.invalid("could not be compared with what was read back").because(e);
    }
  }
}
