/** JMH benchmarks of CPU time and allocation. They touch no network. */
@NullMarked
package dev.escrow.benchmarks.cpu;

import org.jspecify.annotations.NullMarked;
