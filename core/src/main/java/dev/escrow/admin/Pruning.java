package dev.escrow.admin;

/**
 * What one call pruned. Immutable.
 *
 * @param transactions the ledger records deleted
 * @param stillNeeded the old records kept, because a profile needs them to finish a transaction
 * @param leftovers the repairable {@link Finding findings} mended on the way
 * @param emptyProfiles the heads without data that were deleted: the tombstones of erasures after a
 *     week, those of deletions with their transactions, and profiles that were locked but never
 *     saved, and have been unused since a call a week or more ago
 * @param checkpoints the checkpoints deleted
 */
public record Pruning(
    long transactions, long stillNeeded, long leftovers, long emptyProfiles, long checkpoints) {}
