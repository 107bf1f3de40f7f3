/**
 * Session-locked player profiles and all-or-nothing trades. Start with {@link dev.escrow.Escrow}.
 *
 * <p>No crash, retry, pause or race duplicates or loses what a transaction moves. Safety comes from
 * conditional writes alone; clocks only decide when to try one.
 *
 * <p>Every type is thread-safe except builders and {@link dev.escrow.Transaction}. Futures complete
 * and listeners run on the callback executor, which no save or beat needs. Joining one of Escrow's
 * futures is safe on any thread, that executor's included; as with any future, the joining thread
 * may then run its callbacks. Transaction bodies, mail handlers and updates that had to wait run on
 * Escrow's worker threads: they must be quick, and must not call Escrow except to {@code get}.
 */
@NullMarked
package dev.escrow;

import org.jspecify.annotations.NullMarked;
