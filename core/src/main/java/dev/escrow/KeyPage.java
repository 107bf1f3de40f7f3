package dev.escrow;

import java.util.List;
import java.util.Optional;

/**
 * Some of a store's keys. Immutable.
 *
 * @param next the cursor of the next page, if there may be one
 */
public record KeyPage(List<String> keys, Optional<String> next) {}
