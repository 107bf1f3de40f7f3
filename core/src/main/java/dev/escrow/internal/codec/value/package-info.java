/**
 * Looks inside any value, whatever its codec: compares it, orders it, and says where it is wrong.
 * Thread-safe. Not API.
 */
@NullMarked
package dev.escrow.internal.codec.value;

import org.jspecify.annotations.NullMarked;
