/** The section on request handlers, and on trades between servers. */
@NullMarked
package dev.escrow.benchmarks.stateless;

import org.jspecify.annotations.NullMarked;
