package dev.escrow.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.storage.Value;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Marks a head whose profile was erased or deleted. It stands in for the head, so that a late copy
 * of the write that created the profile finds the key taken and cannot bring its data back.
 *
 * @param time when the profile went; only pruning reads it
 * @param ownerHint 16 bits of a digest of the key and its only owner. That is too few to tell who
 *     the owner was, and enough for a second erasure of that owner to find mail that came late.
 */
public record Tombstone(Instant time, @Nullable Long ownerHint, Cause cause) {
  /** Why the profile went. */
  public enum Cause {
    ERASED,
    /** By a transaction. The head keeps the owners and the history. */
    DELETED,
    /** The same, in a store whose first load would bring it back if the tombstone were pruned. */
    DELETED_FOR_GOOD
  }

  private static final String OWNER_HINT = "ownerHint";

  /** The tombstone of a profile that had these owners. */
  public static Tombstone of(Instant time, Address address, List<String> owners) {
    return new Tombstone(
        time, owners.size() == 1 ? hint(address, owners.get(0)) : null, Cause.ERASED);
  }

  public boolean isErasure() {
    return cause == Cause.ERASED;
  }

  /** Whether this was the profile's only owner. One other owner in 65,536 passes too. */
  public boolean fits(Address address, String owner) {
    return ownerHint != null && ownerHint == hint(address, owner);
  }

  static Tombstone read(FieldReader fields) {
    return new Tombstone(
        Instant.ofEpochMilli(fields.whole("time")),
        fields.has(OWNER_HINT) ? fields.whole(OWNER_HINT) : null,
        Cause.values()[fields.has("deleted") ? (int) fields.whole("deleted", 2) : 0]);
  }

  Value toValue() {
    return new FieldWriter()
        .whole("time", time.toEpochMilli())
        .nested(OWNER_HINT, ownerHint, Value.Whole::new)
        .put(
            "deleted",
            cause == Cause.ERASED ? null : new Value.Whole(cause == Cause.DELETED ? 1 : 2))
        .toValue();
  }

  private static long hint(Address address, String owner) {
    byte[] digest = Journal.sha256().digest((address.partition() + "#" + owner).getBytes(UTF_8));
    return ByteBuffer.wrap(digest).getChar();
  }
}
