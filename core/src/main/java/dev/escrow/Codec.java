package dev.escrow;

/**
 * Turns a profile into bytes and back. Called from any thread. Escrow decodes what it encodes
 * before accepting a value, and writes are cheapest when a small change moves few bytes.
 */
public interface Codec<T> {
  /** Encodes a value, or throws if it cannot be stored. */
  byte[] encode(T value);

  /** Decodes to a fresh value, or throws. It must never drop what it does not understand. */
  T decode(byte[] bytes);
}
