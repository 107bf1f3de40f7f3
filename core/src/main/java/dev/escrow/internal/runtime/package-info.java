/**
 * Escrow's threads, explained in one place. Not API.
 *
 * <p>All protocol state belongs to one {@link dev.escrow.internal.runtime.EventLoop}, so it needs
 * no locks. Unless a class or a method says otherwise, it is called on the loop and its futures
 * complete there. Assertions check this wherever state changes or a request is sent, and every test
 * runs with them on.
 *
 * <p>Nothing slow runs on the loop. Encoding, compression and the game's functions go to workers,
 * storage calls start on senders, and the game's callbacks go through {@link
 * dev.escrow.internal.runtime.Callbacks}. Beats use none of these queues.
 */
@NullMarked
package dev.escrow.internal.runtime;

import org.jspecify.annotations.NullMarked;
