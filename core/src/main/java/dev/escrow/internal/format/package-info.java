/**
 * The stored format: each record as an immutable value, its key, and its fields. Pure, and safe on
 * any thread. Start with {@link dev.escrow.internal.format.Head}. Not API.
 */
@NullMarked
package dev.escrow.internal.format;

import org.jspecify.annotations.NullMarked;
