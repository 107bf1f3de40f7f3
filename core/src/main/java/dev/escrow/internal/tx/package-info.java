/**
 * Changes several profiles as one unit, by two-phase commit. Not API.
 *
 * <p>Each participant first stores its draft beside its data. One conditional write on the journal
 * record then decides, and whoever next locks a participant can finish the job. Start with {@link
 * dev.escrow.internal.tx.Coordinator}.
 */
@NullMarked
package dev.escrow.internal.tx;

import org.jspecify.annotations.NullMarked;
