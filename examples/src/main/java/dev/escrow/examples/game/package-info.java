/**
 * A small game's economy, one feature a file, written to be copied. It knows nothing of consoles,
 * web pages or databases. Start with {@link dev.escrow.examples.game.Sales}.
 *
 * <p>Every trade has an id that survives a retry, checks what it needs inside its body, and returns
 * its outcome for {@link dev.escrow.examples.game.Replies} to handle. Every type is thread-safe,
 * and no method blocks.
 */
@NullMarked
package dev.escrow.examples.game;

import org.jspecify.annotations.NullMarked;
