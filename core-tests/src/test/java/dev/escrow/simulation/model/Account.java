package dev.escrow.simulation.model;

import dev.escrow.ProfileId;
import java.util.ArrayList;
import java.util.List;

/** What the model knows of one key. */
final class Account {
  final ProfileId id;

  /** Every life, durable or not. */
  final List<Revision.Life> lives = new ArrayList<>();

  /** When its latest erasure was done; {@link Model#NEVER} during one; negative with none. */
  long erasedUntil = -1;

  long erasingSince;

  /** When the latest erasure that is done began, and when it was done. */
  long erasedFrom;

  long erasedAt = Model.NEVER;

  Account(ProfileId id) {
    this.id = id;
  }

  boolean mayBeErasedSince(long moment) {
    return erasedUntil > moment;
  }
}
