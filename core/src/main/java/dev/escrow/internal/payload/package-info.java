/**
 * Keeps heads small, so that the bill follows what changed. Large data is a stack of immutable
 * chunks, a snapshot with layers of edits on it, and a head holds only the last edit. Start with
 * {@link dev.escrow.internal.payload.Packer}. Not API.
 */
@NullMarked
package dev.escrow.internal.payload;

import org.jspecify.annotations.NullMarked;
