/**
 * Real server processes that trade on one table while they are killed and paused, and the audit of
 * what they leave. Start with {@link dev.escrow.examples.chaos.ChaosCommand}.
 */
@NullMarked
package dev.escrow.examples.chaos;

import org.jspecify.annotations.NullMarked;
