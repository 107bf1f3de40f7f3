package dev.escrow.internal.lock;

import dev.escrow.Timings;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Lock;
import dev.escrow.internal.runtime.Deadline;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What an acquisition wants.
 *
 * @param lease null for a session
 * @param inspect sees each head before anything is written, and throws to refuse it
 * @param lends whether the session lends its profile
 */
public record LockRequest(
    Address address,
    Lock.@Nullable Lease lease,
    Manner manner,
    Timings timings,
    Deadline deadline,
    Consumer<Head> inspect,
    boolean lends) {
  /** A request for a lock that is never lent. */
  public LockRequest(
      Address address,
      Lock.@Nullable Lease lease,
      Manner manner,
      Timings timings,
      Deadline deadline,
      Consumer<Head> inspect) {
    this(address, lease, manner, timings, deadline, inspect, false);
  }

  /** How to deal with whoever is in the way. */
  public enum Manner {
    /** Takes no lock, and gives up with a {@link ConflictException} if anyone has or wants it. */
    OPTIMISTIC,
    /** Waits its turn. */
    WAIT,
    /** Also asks a live session to end. */
    ASK_HOLDER,
    /** As {@link #ASK_HOLDER}, for an operator who wants no lock, and so takes no place in line. */
    EVICT,
    /** Goes to the front of the line, as a claim of mail does: it makes room for the others. */
    JUMP_LINE
  }
}
