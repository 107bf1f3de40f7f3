/**
 * Makes graphs of records deeply immutable, and checks a new version by looking only at what it
 * does not share with the last. Nothing here refuses a value: on any doubt it gives up, and a full
 * read-back decides. Start with {@link dev.escrow.internal.codec.frozen.Freezer}. Thread-safe. Not
 * API.
 */
@NullMarked
package dev.escrow.internal.codec.frozen;

import org.jspecify.annotations.NullMarked;
