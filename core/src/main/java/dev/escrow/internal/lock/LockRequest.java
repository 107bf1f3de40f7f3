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
 */
public record LockRequest(
    Address address,
    Lock.@Nullable Lease lease,
    Manner manner,
    Timings timings,
    Deadline deadline,
    Consumer<Head> inspect) {
  /** How to deal with whoever is in the way. */
  public enum Manner {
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
