package dev.escrow.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.escrow.AbortReason;
import dev.escrow.Changes;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.profile.Participation;
import dev.escrow.internal.profile.StoredProfile;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A party's private value during one transaction. One thread at a time. */
public final class Draft<T> {
  private final Participation<T> party;
  private final boolean named;
  private final Checked<T> before;
  private Checked<T> checked;
  private final List<String> ownersBefore;
  private List<String> owners;
  private @Nullable Link previous;
  private boolean prepared;
  private final boolean existed;
  private boolean exists;

  /** Whether the body has asked for a deletion. Its value stays until the seal, for a later set. */
  private boolean dropped;

  /** What the body holds, and may have changed; null while it holds nothing unchecked. */
  private @Nullable T working;

  private ChangeLog changes = ChangeLog.ABSENT;

  /** Held so that {@link #prepare} finds the encodings that were compared, and makes no others. */
  @SuppressWarnings("UnusedVariable")
  private List<byte[]> encodings = List.of();

  Draft(Participation<T> party, boolean named) {
    this.party = party;
    this.named = named;
    this.before = party.begin();
    this.checked = before;
    this.owners = party.owners();
    this.ownersBefore = party.stored().owners();
    this.existed = party.exists();
    this.exists = existed;
    this.previous = party.stored().last();
  }

  /** The draft's value: the same object each time, so that changes to a mutable one count. */
  public T get() {
    if (working == null) {
      working = checked.get();
    }
    return working;
  }

  /** Replaces the value; it is checked when the body ends. */
  public void set(T value) {
    working = requireNonNull(value, "a profile's value cannot be null");
    exists = true;
    dropped = false;
  }

  public boolean exists() {
    return exists;
  }

  /** Deletes the profile, unless it is set again. */
  public void delete() {
    dropped = true;
    exists = false;
  }

  /** An inbox that never had mail gets a tombstone too. */
  boolean isDeleted() {
    return dropped && (existed || address().inbox());
  }

  /** Replaces the owners, who change with the value or not at all. */
  public void setOwners(List<String> others) {
    owners = others;
  }

  /** Makes a profile with no history continue one that was copied from another table. */
  public void continueHistory(Link newest) {
    previous = previous == null ? newest : previous;
  }

  /** Applies a function and checks its result at once. If either fails, the draft is as it was. */
  public Checked<T> apply(UnaryOperator<T> change) {
    seal();
    T changed = requireNonNull(change.apply(checked.get()), "a profile's value cannot be null");
    checked = party.type().accept(party.address().id(), checked, changed);
    exists = true;
    return checked;
  }

  /** Checks the value, and cuts it off from whatever the body still holds. */
  void seal() {
    if (isDeleted() && before.hasUnknowns()) {
      throw new IncompatibleDataException(
          address().id(), "it holds a newer server's properties, so this server cannot delete it");
    }
    if (dropped) {
      checked = before;
      owners = existed ? owners : ownersBefore; // New owners alone would create it.
    } else if (working != null) {
      checked = party.type().accept(party.address().id(), checked, working);
    }
    working = null;
    if (party.isOnline() && (isDeleted() || !checked.migrations().equals(before.migrations()))) {
      throw new AbortException(
          AbortReason.PROFILE_LOCKED,
          address().id(),
          "it is in a live session, so it cannot be deleted or migrated",
          null);
    }
  }

  Address address() {
    return party.address();
  }

  boolean keepsHistory() {
    return party.stored().history() != null;
  }

  boolean changed() {
    return checked != before
        || isDeleted()
        || exists != existed
        || !owners.equals(party.stored().owners());
  }

  /** Works out what the sealed draft changes. Workers only. */
  void recordChanges() {
    int migrations = checked.migrations().size();
    if (!changed()) {
      changes = ChangeLog.onlyRead(migrations);
    } else if (checked == before && !isDeleted()) {
      changes = ChangeLog.without(Changes.Status.KEPT, migrations);
    } else if (!party.recordsChanges()) {
      changes = ChangeLog.without(Changes.Status.TURNED_OFF, migrations);
    } else {
      byte[] was = party.stored().bytesOf(before);
      byte[] is = isDeleted() ? new byte[0] : checked.bytes();
      encodings = List.of(was, is);
      changes =
          ChangeLog.between(
              was, is, migrations, before.isStandardJson() && checked.isStandardJson());
    }
  }

  Entry.Member member() {
    return new Entry.Member(party.address(), named, owners, previous, changes, event());
  }

  private Entry.Event event() {
    if (!existed || address().inbox()) {
      return Entry.Event.NONE;
    }
    if (isDeleted()) {
      return Entry.Event.DELETED;
    }
    return owners.equals(ownersBefore) ? Entry.Event.NONE : Entry.Event.NEW_OWNERS;
  }

  /**
   * Makes sure of a value that the body only read, and may rely on: it must be durable, and this
   * server must still have its lock.
   */
  CompletableFuture<Void> confirm(StorageClient client) {
    StoredProfile<T> stored = party.stored();
    return stored.wouldLose(before) ? stored.save(before, client) : stored.lock().confirm(client);
  }

  /**
   * Stands in for a lock on a value that was only read: the head's version moves, or the try fails.
   */
  CompletableFuture<Void> rewrite(StorageClient client) {
    return party.stored().save(before, client);
  }

  CompletableFuture<Void> prepare(Link link, StorageClient client) {
    prepared = true;
    return isDeleted()
        ? party.stored().prepareDeletion(before, link, client)
        : party.stored().prepare(before, checked, owners, link, client);
  }

  CompletableFuture<Void> commitAlone(StorageClient client, StorageClient retrying) {
    return party.stored().commitAlone(checked, owners, party.endsLock(), client, retrying);
  }

  CompletableFuture<Void> finishCommitted() {
    if (prepared) {
      party.stored().committed(checked);
    }
    return party.finish(checked == before ? null : checked);
  }
}
