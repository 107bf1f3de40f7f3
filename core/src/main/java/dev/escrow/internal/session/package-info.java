/**
 * Sessions as the game sees them: loading, autosaves, listeners and closing. Start with {@link
 * dev.escrow.internal.session.Sessions}. Not API.
 */
@NullMarked
package dev.escrow.internal.session;

import org.jspecify.annotations.NullMarked;
