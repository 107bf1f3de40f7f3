/**
 * Takes and keeps the lock on a head. Not API.
 *
 * <p>Safety comes from conditional writes alone. The epoch is a fencing token: an acquisition
 * raises it from an exact version, and a holder's writes apply only within that epoch and in order.
 * Beats and leases only decide when a lock is worth taking. Start with {@link
 * dev.escrow.internal.lock.LockManager}.
 */
@NullMarked
package dev.escrow.internal.lock;

import org.jspecify.annotations.NullMarked;
