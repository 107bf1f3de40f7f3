/** Runnable examples. {@link dev.escrow.examples.game} holds the code to copy. */
@NullMarked
package dev.escrow.examples;

import org.jspecify.annotations.NullMarked;
