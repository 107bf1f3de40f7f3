package dev.escrow.admin;

import java.util.List;

/**
 * The transactions that mention a text. Immutable.
 *
 * @param entries newest first, by the clocks of the servers that ran them
 * @param unsearched how many transactions of those profiles could not be searched, because their
 *     changes were not recorded
 * @param pruned whether a history reached back to where the ledger has been pruned
 * @param truncated whether the search stopped early, at 1,000 entries or 100 profiles
 */
public record Trail(List<LedgerEntry> entries, int unsearched, boolean pruned, boolean truncated) {}
