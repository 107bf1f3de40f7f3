/**
 * Programs that drive a peer library. Each prints a line when it is ready, answers every line of
 * its input with one line, and ends with its input.
 */
@NullMarked
package dev.escrow.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
