package dev.escrow;

/** Says who may trade paid items. Called on a worker thread, so answer from memory. */
@FunctionalInterface
public interface Policy {
  /** What is known of an owner. Only {@link #ALLOWED} lets a paid transaction run. */
  enum Verdict {
    /** The owner may trade paid items. */
    ALLOWED,
    /** The owner may not. */
    RESTRICTED,
    /** This server does not know. A policy that throws counts as this. */
    UNKNOWN
  }

  /** Whether this owner may trade paid items. */
  Verdict paidTrading(String owner);
}
