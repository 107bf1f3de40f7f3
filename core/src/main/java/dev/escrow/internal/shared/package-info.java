/**
 * Profiles that no session holds. Each batch of updates and each transaction takes the ordinary
 * lock for a moment, so every function runs exactly once. Not API.
 */
@NullMarked
package dev.escrow.internal.shared;

import org.jspecify.annotations.NullMarked;
