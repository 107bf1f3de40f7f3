/** The console demo: a short story, played by the code in {@link dev.escrow.examples.game}. */
@NullMarked
package dev.escrow.examples.demo;

import org.jspecify.annotations.NullMarked;
