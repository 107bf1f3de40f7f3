/**
 * Publishes Escrow's measurements to Micrometer. Start with {@link
 * dev.escrow.micrometer.MicrometerMetrics}, which is thread-safe.
 *
 * <p>Only this package needs {@code io.micrometer:micrometer-core}, which a game adds by itself.
 */
@NullMarked
package dev.escrow.micrometer;

import org.jspecify.annotations.NullMarked;
