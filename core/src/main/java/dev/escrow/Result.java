package dev.escrow;

import java.util.Optional;

/**
 * A transaction's outcome, with what its body returned. Immutable.
 *
 * @param value what the body returned, if not null and this call committed. It is also present for
 *     {@link Outcome.Pending}, where it counts only if the resolution is {@link Outcome.Committed}.
 */
public record Result<R>(Outcome outcome, Optional<R> value) {}
