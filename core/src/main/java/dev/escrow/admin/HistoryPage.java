package dev.escrow.admin;

import java.util.List;
import java.util.Optional;

/**
 * Part of a profile's history, newest first. Immutable.
 *
 * @param next the cursor of the next page, which may turn out to be empty
 * @param pruned whether the page reaches back to where the ledger has been pruned. From there on it
 *     lists only receipts.
 */
public record HistoryPage(List<LedgerEntry> entries, Optional<String> next, boolean pruned) {}
