/** The market's web page and its JSON endpoints, on loopback. */
@NullMarked
package dev.escrow.examples.market.web;

import org.jspecify.annotations.NullMarked;
