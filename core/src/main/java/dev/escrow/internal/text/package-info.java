/** Rules for text that users supply. Not API. */
@NullMarked
package dev.escrow.internal.text;

import org.jspecify.annotations.NullMarked;
