/**
 * Assembles the parts into the public API. Start with {@link dev.escrow.internal.server.Server}.
 * Not API.
 */
@NullMarked
package dev.escrow.internal.server;

import org.jspecify.annotations.NullMarked;
