/** A request handler in the shape that AWS Lambda calls, written to be copied. */
@NullMarked
package dev.escrow.examples.lambda;

import org.jspecify.annotations.NullMarked;
