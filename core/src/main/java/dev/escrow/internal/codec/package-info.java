/**
 * What a profile's value may be, and how it becomes bytes. Start with {@link
 * dev.escrow.internal.codec.Schema}. Everything here is thread-safe and does no I/O. Not API.
 */
@NullMarked
package dev.escrow.internal.codec;

import org.jspecify.annotations.NullMarked;
