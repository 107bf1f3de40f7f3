/**
 * Keeps heads small, so that the bill follows what changed. Large data is an immutable snapshot in
 * chunks, and a head holds only the current bytes compressed against it. Start with {@link
 * dev.escrow.internal.payload.Packer}. Not API.
 */
@NullMarked
package dev.escrow.internal.payload;

import org.jspecify.annotations.NullMarked;
