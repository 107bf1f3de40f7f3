/** What measurements run on: local servers, child processes, clocks and tables of results. */
@NullMarked
package dev.escrow.benchmarks.rig;

import org.jspecify.annotations.NullMarked;
