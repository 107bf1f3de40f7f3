/**
 * Runs a whole cluster of real servers on one thread, in virtual time, from one seed, under random
 * work and faults. Start with {@link dev.escrow.simulation.Simulation}.
 */
@NullMarked
package dev.escrow.simulation;

import org.jspecify.annotations.NullMarked;
