/** Counts requests, round trips and capacity units at the HTTP boundary, alike for every client. */
@NullMarked
package dev.escrow.benchmarks.wire;

import org.jspecify.annotations.NullMarked;
