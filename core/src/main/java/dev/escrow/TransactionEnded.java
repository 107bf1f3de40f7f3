package dev.escrow;

import java.util.List;

/** A transaction's participants, and the outcome that its caller was told. Immutable. */
public record TransactionEnded(List<ProfileId> participants, Outcome outcome) {}
