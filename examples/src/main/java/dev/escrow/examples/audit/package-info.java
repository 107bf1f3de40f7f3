/**
 * Counts a small economy in storage at one instant, and checks the count. It reads every profile
 * twice, so it suits a demo and not a live game.
 */
@NullMarked
package dev.escrow.examples.audit;

import org.jspecify.annotations.NullMarked;
