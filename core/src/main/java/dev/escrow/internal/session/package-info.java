/**
 * Session-locked profiles. A {@link dev.escrow.internal.session.LiveValue} holds the live value for
 * the game's threads; on the loop, one queue per session orders its saves, transactions and
 * release. Not API.
 */
@NullMarked
package dev.escrow.internal.session;

import org.jspecify.annotations.NullMarked;
