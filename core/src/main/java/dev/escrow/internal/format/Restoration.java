package dev.escrow.internal.format;

import dev.escrow.storage.Value;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Marks a ledger entry as a restore's.
 *
 * @param to the time that was asked for
 * @param byHand whether the value is anything other than a replay with no conflict
 */
public record Restoration(Instant to, boolean byHand) {
  public Restoration {
    to = to.isBefore(Instant.EPOCH) ? Instant.EPOCH : to.truncatedTo(ChronoUnit.MILLIS);
  }

  static Restoration read(FieldReader fields) {
    return new Restoration(Instant.ofEpochMilli(fields.whole("to")), fields.has("byHand"));
  }

  Value toValue() {
    return new FieldWriter().whole("to", to.toEpochMilli()).flag("byHand", byHand).toValue();
  }
}
