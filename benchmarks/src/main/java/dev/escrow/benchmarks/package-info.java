/**
 * Measures Escrow beside its peers, and prints Markdown tables. Start with {@link
 * dev.escrow.benchmarks.Benchmarks}. Nothing here is API.
 */
@NullMarked
package dev.escrow.benchmarks;

import org.jspecify.annotations.NullMarked;
