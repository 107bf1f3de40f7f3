package dev.escrow.simulation.model;

import dev.escrow.ProfileId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call that may change data: all that it read, wrote and sent counts, or none of it does. */
public final class Change {
  /** How the change was made. */
  public enum Kind {
    UPDATE,
    SHARED_UPDATE,
    TRANSACTION,
    RECEIPT,
    MAIL_CLAIM,
    IMPORT
  }

  /**
   * A value that the change's function was given.
   *
   * @param revision null for the template
   */
  record Read(Account account, @Nullable Revision revision, long at) {}

  final int number;
  final Kind kind;
  final @Nullable String id;
  final Set<ProfileId> named;
  final long startedAt;
  final int week;
  final List<Read> reads = new ArrayList<>(2);
  final List<Revision> writes = new ArrayList<>(2);
  final List<Account> recipients = new ArrayList<>(0);
  final List<Account> deleted = new ArrayList<>(0);
  final List<Post> taken = new ArrayList<>(0);
  final Map<ProfileId, Set<String>> owners = new HashMap<>();
  final List<Goods> minted = new ArrayList<>(1);
  final List<Goods> burned = new ArrayList<>(0);
  boolean ran;
  long appliedAt = Model.NEVER;

  /** What its caller was told, if that was "it never applies". */
  @Nullable String denial;

  Change(int number, Kind kind, @Nullable String id, Set<ProfileId> named, long now, int week) {
    this.number = number;
    this.kind = kind;
    this.id = id;
    this.named = named;
    this.startedAt = now;
    this.week = week;
  }

  /** Notes goods that the change brings into the economy. */
  public void mint(Goods goods) {
    minted.add(goods);
  }

  /** Notes goods that the change takes out of the economy. */
  public void burn(Goods goods) {
    burned.add(goods);
  }

  /** Notes the owners that the change gives to a profile whose value it writes. */
  public void setOwners(ProfileId profile, Set<String> others) {
    owners.put(profile, others);
  }

  /** Owners for the profile that no other change names. */
  public Set<String> uniqueOwners(ProfileId profile) {
    return Set.of(profile.key(), "friend-" + number);
  }

  /** Whether a value that the change only read had been replaced or erased before it was read. */
  public boolean readReplacedValue() {
    for (Read read : reads) {
      // A change that reads one profile and does nothing else may take effect as it starts.
      long moment = reads.size() == 1 ? startedAt : read.at;
      boolean erased = read.revision != null && read.revision.life.goneAt < moment;
      if (writes.stream().noneMatch(write -> write.account == read.account)
          && (erased || read.account.missedBy(read.revision, moment) != null)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the values that it read hold one half of another change, and not the other half. */
  public boolean readHalfOfAChange() {
    for (Read one : reads) {
      for (Revision step = one.revision; step != null; step = step.parent) {
        for (Revision half : step.change.writes) {
          if (reads.stream().anyMatch(other -> misses(other, half))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static boolean misses(Read read, Revision half) {
    return read.account == half.account
        && !half.leadsTo(read.revision)
        && !read.account.mayHaveEnded(half.life, read.revision);
  }

  /** Whether it is a trade or a receipt that cannot commit without a journal record. */
  boolean isInLedger() {
    return id != null || writes.size() + recipients.size() > 1;
  }

  boolean isApplied() {
    return appliedAt != Model.NEVER;
  }

  /** Whether it may have applied with nothing left to show for it. */
  boolean mayBeHidden() {
    return ran
        && denial == null
        && writes.stream().allMatch(it -> it.isDeletion() || it.account.mayBeErasedSince(startedAt))
        && recipients.stream().allMatch(account -> account.mayBeErasedSince(startedAt));
  }

  @Override
  public String toString() {
    return kind + " #" + number + (id == null ? "" : " '" + id + "'");
  }
}
