package dev.escrow.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.escrow.ProfileId;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import dev.escrow.internal.format.Link;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Decides what of the table is one owner's alone, for an export that will be handed to them. A
 * profile with other owners too, such as a guild bank, holds those people's dealings.
 */
final class PersonalData {
  private final Ownership ownership;
  private final Set<ProfileId> own = new HashSet<>();
  private final List<ProfileId> shared = new ArrayList<>();
  private final Set<Link> listed = new HashSet<>();

  /** Whether each transaction of a profile was the owner's. So was the mail just before it. */
  private final Map<ProfileId, TreeMap<Instant, Boolean>> whose = new HashMap<>();

  PersonalData(Ownership ownership) {
    this.ownership = ownership;
  }

  /** Whether a profile is exported whole. One that is shared is noted instead. */
  boolean include(Stored profile) {
    ProfileId id = profile.address().id();
    // With no data there is only an inbox, which the search found by its key or its tombstone.
    if ((!profile.hasData() && profile.owners().size() <= 1)
        || ownership.coversAlone(id, profile.owners())) {
      return own.add(id);
    }
    if (ownership.covers(id, profile.owners())) {
      shared.add(id);
    }
    return false;
  }

  List<ProfileId> shared() {
    return List.copyOf(shared);
  }

  /** Whether a transaction in an included history is the owner's, and not a former owner's. */
  boolean listInHistory(Address address, Recorded record) {
    if (!address.inbox()) {
      boolean others = record.entry().memberAt(address).filter(it -> !isTheirs(it)).isPresent();
      whose
          .computeIfAbsent(address.id(), id -> new TreeMap<>())
          .merge(record.entry().time(), !others, Boolean::logicalAnd);
    }
    boolean theirs = isTheirs(record);
    if (theirs) {
      listed.add(record.link());
    }
    return theirs;
  }

  /** Whether a damaged record still has the owner's id, or the key of one of their profiles. */
  boolean isNamedIn(Item damaged) {
    return isNamedIn(new Value.Fields(damaged.fields()));
  }

  private boolean isNamedIn(Value value) {
    if (value instanceof Value.Fields nested) {
      return nested.fields().values().stream().anyMatch(this::isNamedIn);
    }
    if (value instanceof Value.Values list) {
      return list.values().stream().anyMatch(this::isNamedIn);
    }
    return value instanceof Value.Text text
        && (text.text().equals(ownership.owner())
            || Address.parse(text.text())
                .map(Address::id)
                .filter(id -> own.contains(id) || id.key().equals(ownership.owner()))
                .isPresent());
  }

  /** Whether a transaction is the owner's, and was in none of the histories. */
  boolean isUnlisted(Recorded record) {
    return isTheirs(record) && !listed.contains(record.link());
  }

  private boolean isTheirs(Recorded record) {
    return record.entry().members().stream()
        .anyMatch(
            it ->
                isTheirs(it) && !isOthersMail(requireNonNull(it.address()), record.entry().time()));
  }

  private boolean isOthersMail(Address address, Instant time) {
    var next = whose.getOrDefault(address.id(), new TreeMap<>()).ceilingEntry(time);
    return address.inbox() && next != null && !next.getValue();
  }

  /** Before a profile is given owners its key owns it, and an inbox never has any. */
  boolean isTheirs(Entry.Member member) {
    Address address = member.address();
    // This is what the erasure of a former owner leaves.
    boolean disowned = member.owners().isEmpty() && member.changes().equals(ChangeLog.ABSENT);
    return address != null
        && (address.inbox() || !disowned)
        && isTheirs(address.id(), member.owners());
  }

  /** Whether a profile was the owner's alone while it had these owners. */
  boolean isTheirs(ProfileId id, List<String> owners) {
    return ownership.coversAlone(id, owners)
        || (own.contains(id) && (owners.isEmpty() || owners.equals(List.of(id.key()))));
  }
}
