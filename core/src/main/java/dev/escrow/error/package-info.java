/**
 * What Escrow's futures fail with. Every message names the profile and the cause, and holds no
 * profile data. Start with {@link dev.escrow.error.EscrowException}.
 */
@NullMarked
package dev.escrow.error;

import org.jspecify.annotations.NullMarked;
