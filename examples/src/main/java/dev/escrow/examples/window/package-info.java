/** A trade window between players on two servers, written to be copied. */
@NullMarked
package dev.escrow.examples.window;

import org.jspecify.annotations.NullMarked;
