/** A marketplace with one profile for each listing and an index over them, written to be copied. */
@NullMarked
package dev.escrow.examples.listings;

import org.jspecify.annotations.NullMarked;
