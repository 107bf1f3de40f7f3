/**
 * Tells what changed between two encodings of JSON, and applies that to a tree. Start with {@link
 * dev.escrow.internal.diff.Differ} and {@link dev.escrow.internal.diff.Replay}. Not API.
 */
@NullMarked
package dev.escrow.internal.diff;

import org.jspecify.annotations.NullMarked;
