/**
 * Escrow's threads, explained in one place. Not API.
 *
 * <p>All protocol state belongs to one {@link dev.escrow.internal.runtime.EventLoop}, so it needs
 * no locks. Unless a class or a method says otherwise, it is called on the loop and its futures
 * complete there. Assertions check this wherever state changes or a request is sent, and every test
 * runs with them on.
 *
 * <p>Nothing slow runs on the loop. Encoding and compression go to workers, the game's functions to
 * workers of their own, storage calls start on senders, and the game's callbacks go through {@link
 * dev.escrow.internal.runtime.Callbacks}. Beats use none of these queues, but stop while the loop
 * cannot work.
 *
 * <p>A task or a timer that cannot start is kept and started later, and a full heap pauses the
 * threads between tasks. If memory still runs out inside a task, its state may be half changed, so
 * the server stops beating for good.
 */
@NullMarked
package dev.escrow.internal.runtime;

import org.jspecify.annotations.NullMarked;
