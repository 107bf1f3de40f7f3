/**
 * Plays overloads in virtual time, on the test kit's model of DynamoDB's limits. Start with {@link
 * dev.escrow.benchmarks.overload.Scenario}. A seed and a size always give the same figures.
 */
@NullMarked
package dev.escrow.benchmarks.overload;

import org.jspecify.annotations.NullMarked;
