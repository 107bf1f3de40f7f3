package dev.escrow.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.storage.Value;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Marks a head whose profile was erased. It stands in for the deleted head, so that a late copy of
 * the write that created the profile finds the key taken and cannot bring its data back.
 *
 * @param time when the profile was erased, by the operator's clock; only pruning reads it
 * @param ownerHint 16 bits of a digest of the key and its only owner. That is too few to tell who
 *     the owner was, and enough for a second erasure of that owner to find mail that came late.
 */
public record Tombstone(Instant time, @Nullable Long ownerHint) {
  private static final String OWNER_HINT = "ownerHint";

  /** The tombstone of a profile that had these owners. */
  public static Tombstone of(Instant time, Address address, List<String> owners) {
    return new Tombstone(time, owners.size() == 1 ? hint(address, owners.get(0)) : null);
  }

  /** Whether this was the profile's only owner. One other owner in 65,536 passes too. */
  public boolean fits(Address address, String owner) {
    return ownerHint != null && ownerHint == hint(address, owner);
  }

  static Tombstone read(FieldReader fields) {
    return new Tombstone(
        Instant.ofEpochMilli(fields.whole("time")),
        fields.has(OWNER_HINT) ? fields.whole(OWNER_HINT) : null);
  }

  Value toValue() {
    return new FieldWriter()
        .whole("time", time.toEpochMilli())
        .nested(OWNER_HINT, ownerHint, Value.Whole::new)
        .toValue();
  }

  private static long hint(Address address, String owner) {
    byte[] digest = Journal.sha256().digest((address.partition() + "#" + owner).getBytes(UTF_8));
    return ByteBuffer.wrap(digest).getChar();
  }
}
