/**
 * A market of two game servers that can be watched and broken, apart from any web code. Start with
 * {@link dev.escrow.examples.market.Market}.
 */
@NullMarked
package dev.escrow.examples.market;

import org.jspecify.annotations.NullMarked;
