/** Escrow and its peers, behind one interface, so that each does the same trades. */
@NullMarked
package dev.escrow.benchmarks.rivals;

import org.jspecify.annotations.NullMarked;
