/**
 * How core calls storage: one gate that limits and times out every attempt, and one retry loop.
 * Start with {@link dev.escrow.internal.io.Sender}. Loop only, unless noted. Not API.
 */
@NullMarked
package dev.escrow.internal.io;

import org.jspecify.annotations.NullMarked;
