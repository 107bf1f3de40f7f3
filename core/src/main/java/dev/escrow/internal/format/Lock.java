package dev.escrow.internal.format;

import dev.escrow.storage.Value;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a head.
 *
 * @param id names this acquisition, and no other
 * @param lease null for a session, which lasts as long as its server beats
 * @param lends whether a session lends its profile to transactions on other servers
 */
public record Lock(String server, String id, @Nullable Lease lease, boolean lends) {
  /** A lock that is never lent. */
  public Lock(String server, String id, @Nullable Lease lease) {
    this(server, id, lease, false);
  }

  /**
   * How long a shared profile's head may stand still before others take its lock.
   *
   * @param txTtl applies while the head has an undecided pending
   * @param stateless whether the holder has no beat, so that only the lease tells if it has stopped
   */
  public record Lease(Duration lockTtl, Duration txTtl, boolean stateless) {
    /** What a stateless server's locks have, unless the game asks for less. */
    public static final Duration STATELESS_TTL = Duration.ofSeconds(2);

    /** The lease of a server that beats. */
    public Lease(Duration lockTtl, Duration txTtl) {
      this(lockTtl, txTtl, false);
    }
  }

  public boolean isStateless() {
    return lease != null && lease.stateless;
  }

  public boolean isSession() {
    return lease == null;
  }

  static Lock read(FieldReader fields) {
    Lease lease =
        fields.has("lockTtl") || fields.has("txTtl")
            ? new Lease(
                Duration.ofMillis(fields.whole("lockTtl")),
                Duration.ofMillis(fields.whole("txTtl")),
                fields.has("stateless"))
            : null;
    return new Lock(fields.text("server"), fields.text("id"), lease, fields.has("lends"));
  }

  Value toValue() {
    FieldWriter fields = new FieldWriter().text("server", server).text("id", id);
    if (lease != null) {
      fields.whole("lockTtl", lease.lockTtl.toMillis()).whole("txTtl", lease.txTtl.toMillis());
    }
    return fields.flag("stateless", isStateless()).flag("lends", lends).toValue();
  }
}
