package dev.escrow;

/**
 * Turns a profile into bytes and back, in place of the JSON codec. Called from any thread, and from
 * several at once.
 *
 * <p>Escrow decodes what it encodes before it accepts a value, and refuses one that does not come
 * back the same. Records, collections and arrays are compared by their parts; another class by its
 * {@code equals} if it has one, and otherwise by its non-transient fields. The copy must also
 * behave the same: a sorted collection keeps its comparator, and a shared object stays one object.
 *
 * <p>If the bytes are a JSON object, a load is refused when decoding and encoding them would change
 * or drop a stored value. Make such a change in a migration.
 *
 * <p>Equal values should give equal bytes, and a small change should move few of them: that is how
 * an unchanged profile is recognised, and what keeps writes cheap. So do not compress or encrypt.
 *
 * <p>The template fills in nothing that a codec's data lacks. Migrations work only if the bytes are
 * a JSON object.
 */
public interface Codec<T> {
  /** Encodes a value, or throws if it cannot be stored. */
  byte[] encode(T value);

  /**
   * Decodes to a fresh value that shares nothing mutable with any other. It must throw on what it
   * does not understand, and never drop it: the load then fails, and the stored data is kept.
   */
  T decode(byte[] bytes);
}
