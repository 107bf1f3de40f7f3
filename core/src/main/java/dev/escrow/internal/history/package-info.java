/**
 * Reads a profile's past, and goes back to it without undoing what transactions moved.
 *
 * <p>A restore is a checkpoint with the changes of every later transaction replayed on it, and an
 * undo is one transaction's changes in reverse. Both commit through the transaction engine. Game
 * servers and the operator's tool share all of it, and differ only in their {@code DataRules}.
 * Everything runs on the event loop unless it says otherwise. Not API.
 */
@NullMarked
package dev.escrow.internal.history;

import org.jspecify.annotations.NullMarked;
