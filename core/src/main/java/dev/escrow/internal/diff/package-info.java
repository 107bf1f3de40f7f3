/**
 * Tells what changed between two JSON trees. Pure, and safe on any thread. Start with {@link
 * dev.escrow.internal.diff.JsonDiff}. Not API.
 */
@NullMarked
package dev.escrow.internal.diff;

import org.jspecify.annotations.NullMarked;
