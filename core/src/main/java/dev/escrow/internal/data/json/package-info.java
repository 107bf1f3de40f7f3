/**
 * The JSON codec: Jackson, set up so that it neither drops nor invents anything. Start with {@link
 * dev.escrow.internal.data.json.JsonFormat}. Thread-safe. Not API.
 */
@NullMarked
package dev.escrow.internal.data.json;

import org.jspecify.annotations.NullMarked;
