package dev.escrow.internal.format;

import dev.escrow.storage.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which optimistic writes have lately been their own commit. Such a write takes no lock, so when a
 * resend of it is rejected, only this list can tell whether an earlier send applied. Immutable.
 *
 * @param horizon the list is complete for fewer than this many epochs back
 * @param recent newest first
 */
public record Stamps(int horizon, List<Stamp> recent) {
  private static final int OLDEST = 255;
  private static final int MOST = 8;
  private static final int STAMP_BYTES = 7;

  /** Of a head that has had no such write lately. */
  public static final Stamps NONE = new Stamps(OLDEST, List.of());

  /** Of a head whose past is not known. */
  public static final Stamps UNKNOWN = new Stamps(0, List.of());

  /**
   * One write.
   *
   * @param age how many epochs ago it applied
   * @param token 48 random bits
   */
  public record Stamp(int age, long token) {}

  /** This list, one epoch later. */
  Stamps aged() {
    return equals(NONE)
        ? this
        : new Stamps(
            Math.min(OLDEST, horizon + 1),
            recent.stream()
                .filter(it -> it.age + 1 < OLDEST)
                .map(it -> new Stamp(it.age + 1, it.token))
                .toList());
  }

  /** This list, with a write of the present epoch. */
  Stamps plus(long token) {
    List<Stamp> all =
        Stream.concat(Stream.of(new Stamp(0, shorten(token))), recent.stream()).toList();
    return all.size() <= MOST
        ? new Stamps(horizon, all)
        : new Stamps(Math.min(horizon, all.get(MOST).age), all.subList(0, MOST));
  }

  /** Whether a write applied this many epochs ago; empty if the list no longer shows that. */
  public Optional<Boolean> applied(long age, long token) {
    if (recent.stream().anyMatch(it -> it.age == age && it.token == shorten(token))) {
      return Optional.of(true);
    }
    return age >= 0 && age < horizon ? Optional.of(false) : Optional.empty();
  }

  static Stamps read(FieldReader fields, String name) {
    if (!fields.has(name)) {
      return NONE;
    }
    ByteBuffer bytes = ByteBuffer.wrap(fields.bytes(name).array());
    if (bytes.remaining() % STAMP_BYTES != 1) {
      throw fields.damaged(name);
    }
    int horizon = Byte.toUnsignedInt(bytes.get());
    List<Stamp> recent = new ArrayList<>();
    while (bytes.hasRemaining()) {
      int age = Byte.toUnsignedInt(bytes.get());
      long high = bytes.getChar();
      recent.add(new Stamp(age, (high << Integer.SIZE) | Integer.toUnsignedLong(bytes.getInt())));
    }
    return new Stamps(horizon, List.copyOf(recent));
  }

  @Nullable Value toValue() {
    if (equals(NONE)) {
      return null;
    }
    ByteBuffer bytes = ByteBuffer.allocate(1 + STAMP_BYTES * recent.size()).put((byte) horizon);
    recent.forEach(
        it ->
            bytes
                .put((byte) it.age)
                .putChar((char) (it.token >>> Integer.SIZE))
                .putInt((int) it.token));
    return new Value.Bytes(bytes.array());
  }

  private static long shorten(long token) {
    return token & 0xFFFF_FFFF_FFFFL;
  }
}
