package dev.escrow.internal.admin;

import dev.escrow.ProfileId;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Entry;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is left of a ledger entry after an erasure. Pure. */
final class EntryRedaction {
  /** In other people's words, a number this short is a price or a count, and not an owner's id. */
  private static final Pattern SMALL_NUMBER = Pattern.compile("[0-9]{1,5}");

  private EntryRedaction() {}

  /**
   * A party that goes takes the id and the memo along, since either may name it. Where the owner
   * only shared a party or has passed it on, they stay unless they have the owner's id as a word.
   */
  static Entry of(Entry entry, Set<ProfileId> going, @Nullable Ownership ownership) {
    List<Entry.Member> members =
        entry.members().stream()
            .map(
                member ->
                    isOwnClaim(entry, member, ownership) ? member.with(ChangeLog.ABSENT) : member)
            .map(member -> of(member, going, ownership))
            .toList();
    if (members.equals(entry.members())) {
      return entry;
    }
    if (LostTransaction.isRebuilt(entry)) {
      return entry.with(null, entry.memo(), members); // The memo is Escrow's, and marks the record.
    }
    if (ownership == null || !going.isEmpty()) {
      return entry.with(null, null, members);
    }
    String owner = ownership.owner();
    boolean theirOwn = entry.members().stream().anyMatch(it -> it.owners().equals(List.of(owner)));
    if (!theirOwn && SMALL_NUMBER.matcher(owner).matches()) {
      return entry.with(entry.id(), entry.memo(), members);
    }
    Pattern word = word(owner);
    return entry.with(unless(word, entry.id()), unless(word, entry.memo()), members);
  }

  /** Whether this is an inbox from which the entry gave mail to a profile of the owner's alone. */
  static boolean isOwnClaim(Entry entry, Entry.Member member, @Nullable Ownership ownership) {
    Address inbox = member.address();
    return ownership != null
        && inbox != null
        && inbox.inbox()
        && member.named()
        && entry
            .memberAt(Address.profile(inbox.id()))
            .filter(profile -> ownership.coversAlone(inbox.id(), profile.owners()))
            .isPresent();
  }

  /** The entry without the mail that it put in this inbox. */
  static Entry withoutMailTo(Address inbox, Entry entry) {
    return entry.with(
        entry.id(),
        entry.memo(),
        entry.members().stream()
            .map(it -> inbox.equals(it.address()) ? it.with(ChangeLog.ABSENT) : it)
            .toList());
  }

  private static Pattern word(String owner) {
    return Pattern.compile("(?<![A-Za-z0-9])" + Pattern.quote(owner) + "(?![A-Za-z0-9])");
  }

  private static @Nullable String unless(Pattern word, @Nullable String text) {
    return text == null || word.matcher(text).find() ? null : text;
  }

  private static Entry.Member of(
      Entry.Member member, Set<ProfileId> going, @Nullable Ownership ownership) {
    Address address = member.address();
    if (address != null && going.contains(address.id())) {
      return new Entry.Member(null, member.named(), List.of(), null);
    }
    if (address == null || ownership == null || !ownership.covers(address.id(), member.owners())) {
      return member;
    }
    List<String> others =
        member.owners().stream().filter(it -> !it.equals(ownership.owner())).toList();
    // What a profile did while it was this owner's alone is theirs, whoever has it now.
    boolean personal =
        others.isEmpty()
            || (!SMALL_NUMBER.matcher(ownership.owner()).matches()
                && word(ownership.owner()).matcher(member.changes().json()).find());
    return new Entry.Member(
        address,
        member.named(),
        others,
        member.previous(),
        personal ? ChangeLog.ABSENT : member.changes(),
        member.event());
  }
}
