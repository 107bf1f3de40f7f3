package dev.escrow.simulation.model;

import dev.escrow.ProfileId;
import java.util.ArrayList;
import java.util.List;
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
    MAIL_CLAIM
  }

  final int number;
  final Kind kind;
  final @Nullable String id;
  final Set<ProfileId> named;
  final long startedAt;
  final int week;
  final List<Revision> reads = new ArrayList<>(2);
  final List<Revision> writes = new ArrayList<>(2);
  final List<Account> recipients = new ArrayList<>(0);
  Goods minted = Goods.NONE;
  @Nullable Post claimed;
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

  /** Notes goods that the change brings into the economy, or takes out if negative. */
  public void mint(Goods goods) {
    minted = goods;
  }

  boolean isApplied() {
    return appliedAt != Model.NEVER;
  }

  /** Whether it may have applied with nothing left to show for it. */
  boolean mayBeHidden() {
    return ran
        && denial == null
        && writes.stream().allMatch(write -> write.account.mayBeErasedSince(startedAt))
        && recipients.stream().allMatch(account -> account.mayBeErasedSince(startedAt));
  }

  @Override
  public String toString() {
    return kind + " #" + number + (id == null ? "" : " '" + id + "'");
  }
}
