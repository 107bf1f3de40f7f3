/**
 * Judges a history from what a game can see: the values handed to its functions, and the answers to
 * its calls. It knows nothing of locks, journals or storage. One thread only. Start with {@link
 * dev.escrow.simulation.model.Model}.
 */
@NullMarked
package dev.escrow.simulation.model;

import org.jspecify.annotations.NullMarked;
