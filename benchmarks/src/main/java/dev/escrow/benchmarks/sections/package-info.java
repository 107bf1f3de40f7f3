/** The sections of the report. Each runs by itself, on the calling thread, and prints tables. */
@NullMarked
package dev.escrow.benchmarks.sections;

import org.jspecify.annotations.NullMarked;
