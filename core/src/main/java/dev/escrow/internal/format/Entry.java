package dev.escrow.internal.format;

import dev.escrow.Changes;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.storage.Value;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger keeps of a committed transaction.
 *
 * @param id null once erased
 * @param byOperator whether the transaction was an operator's import
 * @param copied whether it committed in another table, and came here in an export
 * @param restoration present if the transaction was a restore
 */
public record Entry(
    @Nullable String id,
    Instant time,
    @Nullable String memo,
    List<Member> members,
    boolean byOperator,
    boolean copied,
    @Nullable Restoration restoration) {
  /** The entry of a transaction that a game server runs. */
  public Entry(@Nullable String id, Instant time, @Nullable String memo, List<Member> members) {
    this(id, time, memo, members, false, false, null);
  }

  /** What a transaction did to a participant that its changes may not show. */
  public enum Event {
    NONE,
    DELETED,
    NEW_OWNERS
  }

  /**
   * One participant.
   *
   * @param address null once erased
   * @param named false for an inbox that only the body's mail brought in
   * @param previous the transaction before this one in that participant's history
   * @param changes what the transaction did to its data
   */
  public record Member(
      @Nullable Address address,
      boolean named,
      List<String> owners,
      @Nullable Link previous,
      ChangeLog changes,
      Event event) {
    /** A participant whose changes are not known. */
    public Member(
        @Nullable Address address, boolean named, List<String> owners, @Nullable Link previous) {
      this(address, named, owners, previous, ChangeLog.ABSENT, Event.NONE);
    }

    public Member with(ChangeLog others) {
      return new Member(address, named, owners, previous, others, event);
    }

    private static Member read(FieldReader fields, ChangeTexts texts) {
      return new Member(
          fields.has("key") ? Address.read(fields, "key") : null,
          !fields.has("mailed"),
          fields.texts("owners"),
          Link.readOrNull(fields, "previous"),
          readChanges(fields, texts),
          fields.has("deleted")
              ? Event.DELETED
              : fields.has("newOwners") ? Event.NEW_OWNERS : Event.NONE);
    }

    private static ChangeLog readChanges(FieldReader fields, ChangeTexts texts) {
      if (!fields.has("changes")) {
        return ChangeLog.ABSENT;
      }
      int level = fields.has("level") ? (int) fields.whole("level", Integer.MAX_VALUE) : 0;
      String text = texts.next(fields);
      return switch (text) {
        case "large" -> ChangeLog.without(Changes.Status.TOO_LARGE, level);
        case "off" -> ChangeLog.without(Changes.Status.TURNED_OFF, level);
        default -> new ChangeLog(Changes.Status.KEPT, level, text);
      };
    }

    private @Nullable String changesText() {
      return switch (changes.status()) {
        case KEPT -> changes.json();
        case TOO_LARGE -> "large";
        case TURNED_OFF -> "off";
        case ABSENT -> null;
      };
    }

    private Value toValue(boolean packed) {
      String text = changesText();
      return new FieldWriter()
          .text("key", address == null ? null : address.partition())
          .flag("mailed", !named)
          .texts("owners", owners)
          .flag("deleted", event == Event.DELETED)
          .flag("newOwners", event == Event.NEW_OWNERS)
          .nested("previous", previous, Link::toValue)
          .text("changes", packed && text != null ? "" : text)
          .put("level", changes.migrations() == 0 ? null : new Value.Whole(changes.migrations()))
          .toValue();
    }
  }

  /** The member at this address, unless it took no part or has been erased. */
  public Optional<Member> memberAt(Address address) {
    return members.stream().filter(it -> address.equals(it.address)).findAny();
  }

  /** The same transaction, described otherwise. */
  public Entry with(@Nullable String otherId, @Nullable String otherMemo, List<Member> others) {
    return new Entry(otherId, time, otherMemo, others, byOperator, copied, restoration);
  }

  /** The same transaction, with the mark for changes that were too large in place of any. */
  public Entry withChangesTooLarge() {
    return with(id, memo, members.stream().map(it -> it.with(it.changes.dropped())).toList());
  }

  /** Whether exactly these participants were named, in any order. */
  public boolean namedExactly(Set<Address> addresses) {
    List<Member> named = members.stream().filter(Member::named).toList();
    return named.size() == addresses.size()
        && named.stream().allMatch(it -> it.address != null && addresses.contains(it.address));
  }

  static Entry read(FieldReader fields) {
    ChangeTexts texts = ChangeTexts.of(fields);
    return new Entry(
        fields.textOrNull("id"),
        Instant.ofEpochMilli(fields.whole("time")),
        fields.textOrNull("memo"),
        fields.nestedList("members", member -> Member.read(member, texts)),
        fields.has("import"),
        fields.has("copied"),
        fields.nestedOrNull("restore", Restoration::read));
  }

  public Value toValue() {
    Value packed =
        ChangeTexts.packIfLong(
            members.stream().map(Member::changesText).filter(Objects::nonNull).toList());
    return new FieldWriter()
        .text("id", id)
        .whole("time", time.toEpochMilli())
        .text("memo", memo)
        .list("members", members, member -> member.toValue(packed != null))
        .put(ChangeTexts.PACKED, packed)
        .flag("import", byOperator)
        .flag("copied", copied)
        .nested("restore", restoration, Restoration::toValue)
        .toValue();
  }
}
