package dev.escrow.storage;

import org.jspecify.annotations.Nullable;

/** What must be stored for a write to apply. */
public sealed interface Condition {
  /** Holds when nothing is stored under the key. */
  Condition ABSENT = new Absent();

  /** Holds when exactly this version is stored. */
  static Condition exactly(Version version) {
    return new Between(version.epoch(), version.sequence(), version.sequence());
  }

  /** Whether the condition holds for the stored version, which is null if there is no item. */
  boolean holdsFor(@Nullable Version stored);

  /** Nothing is stored. */
  record Absent() implements Condition {
    @Override
    public boolean holdsFor(@Nullable Version stored) {
      return stored == null;
    }
  }

  /** An item of this epoch is stored, with a sequence in this range, both ends included. */
  record Between(long epoch, long lowest, long highest) implements Condition {
    @Override
    public boolean holdsFor(@Nullable Version stored) {
      return stored != null
          && stored.epoch() == epoch
          && lowest <= stored.sequence()
          && stored.sequence() <= highest;
    }
  }
}
