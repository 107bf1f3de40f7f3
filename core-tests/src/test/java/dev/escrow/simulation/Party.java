package dev.escrow.simulation;

import dev.escrow.Participant;
import dev.escrow.ProfileId;
import dev.escrow.simulation.Release.StoredWallet;
import org.jspecify.annotations.Nullable;

/**
 * One participant of an {@link Attempt}.
 *
 * @param seat the session that the handle is, if it is one
 * @param mustExist whether the handle refuses a key at which nothing is stored
 */
record Party(
    ProfileId id, Participant<StoredWallet> handle, @Nullable Seat seat, boolean mustExist) {}
