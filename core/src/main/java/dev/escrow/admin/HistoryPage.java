package dev.escrow.admin;

import java.util.List;
import java.util.Optional;

/**
 * Part of a profile's history, newest first. Immutable.
 *
 * @param next the cursor of the next page, which may turn out to be empty
 * @param pruned whether the history ends here because what came before has been pruned
 */
public record HistoryPage(List<LedgerEntry> entries, Optional<String> next, boolean pruned) {}
