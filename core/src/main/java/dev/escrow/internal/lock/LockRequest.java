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
 * @param askHolder whether to ask a live session to end; only a session may
 * @param inspect sees each head before anything is written, and throws to refuse it
 */
public record LockRequest(
    Address address,
    Lock.@Nullable Lease lease,
    boolean askHolder,
    Timings timings,
    Deadline deadline,
    Consumer<Head> inspect) {}
