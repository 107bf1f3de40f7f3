package dev.escrow.internal.admin;

import dev.escrow.ProfileId;
import dev.escrow.internal.record.Address;
import dev.escrow.internal.record.Entry;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What is left of a ledger entry after an erasure. Pure. */
final class Redaction {
  private Redaction() {}

  /**
   * A party that goes takes the id and the memo along, since either may name it. Where the owner
   * only shared a party, such as a guild bank, they stay unless they spell out the owner.
   */
  static Entry of(Entry entry, Set<ProfileId> going, @Nullable String owner) {
    List<Entry.Member> members =
        entry.members().stream().map(member -> of(member, going, owner)).toList();
    if (members.equals(entry.members())) {
      return entry;
    }
    UnaryOperator<@Nullable String> kept =
        text ->
            text == null || owner == null || !going.isEmpty() || text.contains(owner) ? null : text;
    return new Entry(kept.apply(entry.id()), entry.time(), kept.apply(entry.memo()), members);
  }

  private static Entry.Member of(
      Entry.Member member, Set<ProfileId> going, @Nullable String owner) {
    Address address = member.address();
    if (address != null && going.contains(address.id())) {
      return new Entry.Member(null, member.named(), List.of(), null);
    }
    List<String> others = member.owners().stream().filter(it -> !it.equals(owner)).toList();
    return new Entry.Member(address, member.named(), others, member.previous());
  }
}
