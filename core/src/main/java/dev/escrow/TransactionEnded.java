package dev.escrow;

import java.util.List;
import java.util.Map;

/**
 * A transaction's participants, and the outcome that its caller was told. Immutable.
 *
 * @param changes what it did to each profile, leaving out inboxes; empty unless the outcome is
 *     {@link Outcome.Committed}
 */
public record TransactionEnded(
    List<ProfileId> participants, Outcome outcome, Map<ProfileId, Changes> changes) {}
