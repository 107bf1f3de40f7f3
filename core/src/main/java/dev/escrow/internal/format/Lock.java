package dev.escrow.internal.format;

import dev.escrow.storage.Value;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a head.
 *
 * @param id names this acquisition, and no other
 * @param lease null for a session, which lasts as long as its server beats
 */
public record Lock(String server, String id, @Nullable Lease lease) {
  /**
   * How long a shared profile's head may stand still before others take its lock.
   *
   * @param txTtl applies while the head has an undecided pending
   */
  public record Lease(Duration lockTtl, Duration txTtl) {}

  public boolean isSession() {
    return lease == null;
  }

  static Lock read(FieldReader fields) {
    Lease lease =
        fields.has("lockTtl") || fields.has("txTtl")
            ? new Lease(
                Duration.ofMillis(fields.whole("lockTtl")),
                Duration.ofMillis(fields.whole("txTtl")))
            : null;
    return new Lock(fields.text("server"), fields.text("id"), lease);
  }

  Value toValue() {
    FieldWriter fields = new FieldWriter().text("server", server).text("id", id);
    if (lease != null) {
      fields.whole("lockTtl", lease.lockTtl.toMillis()).whole("txTtl", lease.txTtl.toMillis());
    }
    return fields.toValue();
  }
}
