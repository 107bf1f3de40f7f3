/**
 * Changes several profiles as one unit. Each first stores its draft beside its data; one
 * conditional write on the journal record then decides, and whoever next locks a participant can
 * finish the job. Start with {@link dev.escrow.internal.tx.Coordinator}. Loop only, unless noted.
 * Not API.
 */
@NullMarked
package dev.escrow.internal.tx;

import org.jspecify.annotations.NullMarked;
