package dev.escrow.simulation.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One value that a function made, and the value that it made it from. */
final class Revision {
  /** The revisions that grow from one use of the template. An erasure or a deletion ends it. */
  static final class Life {
    final long bornAt;

    /** The newest revision that is known to be durable. */
    @Nullable Revision tip;

    long goneAt = Model.NEVER;

    /** The revisions that would end it, durable or not. */
    final List<Revision> deletions = new ArrayList<>(0);

    Life(long bornAt) {
      this.bornAt = bornAt;
    }

    /** The deletions that have applied, or that still may have. */
    List<Revision> possibleDeletions() {
      return deletions.isEmpty()
          ? List.of()
          : deletions.stream()
              .filter(it -> it.change.denial == null && (tip == null || tip.leadsTo(it)))
              .toList();
    }

    /** The newest revision that was known to be durable at that moment. */
    @Nullable Revision tipAt(long moment) {
      Revision known = tip;
      while (known != null && known.durableAt > moment) {
        known = known.parent;
      }
      return known;
    }
  }

  final Account account;
  final Wallet value;
  final Change change;
  final @Nullable Revision parent;
  final Life life;
  final int depth;
  final Set<String> owners;
  long durableAt = Model.NEVER;

  Revision(Account account, Wallet value, Change change, @Nullable Revision parent, long now) {
    this.account = account;
    this.value = value;
    this.change = change;
    this.parent = parent;
    this.life = parent == null ? new Life(now) : parent.life;
    this.depth = parent == null ? 1 : parent.depth + 1;
    this.owners = change.owners.getOrDefault(account.id, ownersOf(parent, account));
  }

  /** Null is the template, which belongs to its key. */
  static Set<String> ownersOf(@Nullable Revision revision, Account account) {
    return revision == null ? Set.of(account.id.key()) : revision.owners;
  }

  boolean isDeletion() {
    return life.deletions.contains(this);
  }

  boolean isDurable() {
    return durableAt != Model.NEVER;
  }

  /** Whether {@code later} is this revision, or was built on it. Null is the template. */
  boolean leadsTo(@Nullable Revision later) {
    Revision step = later;
    while (step != null && step.depth > depth) {
      step = step.parent;
    }
    return step == this;
  }

  @Override
  public String toString() {
    return "r" + value.stamp() + " of " + account.id + " (by " + change + ")";
  }
}
