package dev.escrow.internal.record;

import dev.escrow.storage.Value;
import java.time.Instant;

/**
 * Marks a head whose profile was erased. It stands in for the deleted head, so that a late copy of
 * the write that created the profile finds the key taken and cannot bring its data back.
 *
 * @param time when the profile was erased, by the operator's clock; only pruning reads it
 */
public record Tombstone(Instant time) {
  static Tombstone read(FieldReader fields) {
    return new Tombstone(Instant.ofEpochMilli(fields.whole("time")));
  }

  Value toValue() {
    return new FieldWriter().whole("time", time.toEpochMilli()).toValue();
  }
}
