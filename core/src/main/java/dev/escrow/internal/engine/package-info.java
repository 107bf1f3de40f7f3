/** Wires locks, profiles and transactions together. Not API. */
@NullMarked
package dev.escrow.internal.engine;

import org.jspecify.annotations.NullMarked;
