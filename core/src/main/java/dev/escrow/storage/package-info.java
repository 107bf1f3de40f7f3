/**
 * What Escrow needs from a database. Start with {@link dev.escrow.storage.Storage}.
 *
 * <p>An adapter moves items and checks conditions. Retries, timeouts, lost replies and the meaning
 * of every field live in core. All types here are immutable or thread-safe.
 */
@NullMarked
package dev.escrow.storage;

import org.jspecify.annotations.NullMarked;
