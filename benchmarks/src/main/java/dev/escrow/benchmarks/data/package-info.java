/** Seeded profiles in the shapes that games store, and what a trade does to each. */
@NullMarked
package dev.escrow.benchmarks.data;

import org.jspecify.annotations.NullMarked;
