/**
 * The operator's side: the ledger, privacy requests and upkeep. It works beside running servers, on
 * any adapter, and needs none of the game's classes. Start with {@link dev.escrow.admin.Admin}.
 */
@NullMarked
package dev.escrow.admin;

import org.jspecify.annotations.NullMarked;
