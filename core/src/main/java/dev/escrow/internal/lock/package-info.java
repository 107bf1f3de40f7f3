/**
 * Takes and keeps the lock on a head. Safety comes from conditional writes alone: an acquisition
 * raises the epoch from an exact version, and a holder's writes apply only within that epoch and in
 * order. Start with {@link dev.escrow.internal.lock.LockManager}. Loop only. Not API.
 */
@NullMarked
package dev.escrow.internal.lock;

import org.jspecify.annotations.NullMarked;
