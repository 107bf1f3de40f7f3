/**
 * The JSON codec: Jackson, set up so that it neither drops nor invents anything. Start with {@link
 * dev.escrow.internal.codec.json.JsonFormat}. Thread-safe. Not API.
 */
@NullMarked
package dev.escrow.internal.codec.json;

import org.jspecify.annotations.NullMarked;
