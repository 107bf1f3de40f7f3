/**
 * Escrow's threads, explained in one place. Not API.
 *
 * <p>All protocol state belongs to one serial {@link dev.escrow.internal.runtime.EventLoop}, so it
 * needs no locks. Unless a class says otherwise, its methods are called on the loop and its futures
 * complete there. Nothing slow runs on the loop: encoding, compression and game functions go to
 * workers, storage calls start on senders, and the game's callbacks go through {@link
 * dev.escrow.internal.runtime.Callbacks}. Beats use none of these queues.
 */
@NullMarked
package dev.escrow.internal.runtime;

import org.jspecify.annotations.NullMarked;
