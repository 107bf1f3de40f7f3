package dev.escrow.internal.format;

import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a head says about its profile.
 *
 * @param migrations those that the data has had
 * @param data null until the first save or commit
 * @param last the newest settled transaction, where the profile's history starts
 * @param tombstone present from an erasure or a deletion until the key has data again
 * @param history present while the profile keeps checkpoints
 * @param attributes what the game has put on the head for its own index
 */
public record Content(
    List<String> owners,
    List<String> migrations,
    @Nullable Payload data,
    @Nullable Link last,
    @Nullable Pending pending,
    @Nullable Tombstone tombstone,
    @Nullable HistoryStamp history,
    Map<String, Value> attributes) {
  public static final Content EMPTY = new Content(List.of(), List.of(), null, null, null);

  static final String DATA = "data";
  static final String PENDING = "pending";
  private static final String TOMBSTONE = "tombstone";
  private static final String ATTRIBUTES = "attributes";
  private static final String OWNERS = "owners";
  private static final String MIGRATIONS = "migrations";

  /** Content with no tombstone, checkpoints or attributes. */
  public Content(
      List<String> owners,
      List<String> migrations,
      @Nullable Payload data,
      @Nullable Link last,
      @Nullable Pending pending) {
    this(owners, migrations, data, last, pending, null, null, Map.of());
  }

  /**
   * A draft, with its own owners, migrations and attributes. They all replace the head's exactly if
   * the link's attempt is the journal record's winner.
   *
   * @param draft null for a deletion
   * @param tombstone what a deletion leaves
   */
  public record Pending(
      Link link,
      List<String> owners,
      List<String> migrations,
      @Nullable Payload draft,
      @Nullable Tombstone tombstone,
      Map<String, Value> attributes) {
    /** A draft with no attributes. */
    public Pending(Link link, List<String> owners, List<String> migrations, Payload draft) {
      this(link, owners, migrations, draft, null, Map.of());
    }

    /** The content that this leaves if it wins. */
    public Content applied(@Nullable HistoryStamp history) {
      return new Content(owners, migrations, draft, link, null, tombstone, history, attributes);
    }

    private static Pending read(FieldReader fields, Content beneath) {
      Link link = Link.read(fields, "tx");
      List<String> owners = fields.has(OWNERS) ? fields.texts(OWNERS) : beneath.owners;
      if (fields.has(TOMBSTONE)) {
        return new Pending(
            link, owners, List.of(), null, fields.nested(TOMBSTONE, Tombstone::read), Map.of());
      }
      Payload data = beneath.data;
      return new Pending(
          link,
          owners,
          fields.has(MIGRATIONS) ? fields.texts(MIGRATIONS) : beneath.migrations,
          data != null && fields.has(Payload.PATCH)
              ? data.withPatch(fields.bytes(Payload.PATCH))
              : fields.nested("draft", Payload::read),
          null,
          fields.has(ATTRIBUTES)
              ? fields.nested(ATTRIBUTES, at -> at.plainExcept(Set.of()))
              : beneath.attributes);
    }

    /** Stores only what differs from the content beneath. */
    private Value toValue(Content beneath) {
      FieldWriter fields =
          new FieldWriter().put("tx", link.toValue()).textsUnless(beneath.owners, OWNERS, owners);
      if (draft == null) {
        return fields.nested(TOMBSTONE, tombstone, Tombstone::toValue).toValue();
      }
      fields
          .textsUnless(beneath.migrations, MIGRATIONS, migrations)
          .put(
              ATTRIBUTES,
              attributes.equals(beneath.attributes) ? null : new Value.Fields(attributes));
      return draft.patch() != null && draft.withPatch(null).equals(beneath.data)
          ? fields.put(Payload.PATCH, draft.patch()).toValue()
          : fields.put("draft", draft.toValue()).toValue();
    }
  }

  /** What an erasure leaves of a profile. */
  public static Content erased(Tombstone tombstone) {
    return new Content(List.of(), List.of(), null, null, null, tombstone, null, Map.of());
  }

  /** This content once the pending's journal record is known; null if there is no such record. */
  public Content resolvedBy(@Nullable Journal journal) {
    if (pending == null) {
      return this;
    }
    return journal != null && journal.wonBy(pending.link.attempt())
        ? pending.applied(history)
        : withPending(null);
  }

  public Content withPending(@Nullable Pending other) {
    return new Content(owners, migrations, data, last, other, tombstone, history, attributes);
  }

  public Content withOwners(List<String> others) {
    return new Content(others, migrations, data, last, pending, tombstone, history, attributes);
  }

  public Content withHistory(@Nullable HistoryStamp other) {
    return new Content(owners, migrations, data, last, pending, tombstone, other, attributes);
  }

  public Content withAttributes(Map<String, Value> others) {
    return new Content(owners, migrations, data, last, pending, tombstone, history, others);
  }

  /** The owners, which for a profile that was never saved are its key. */
  public List<String> ownersOrDefault(Address address) {
    return data == null && !address.inbox() ? List.of(address.id().key()) : owners;
  }

  /** The data and the draft, if present. */
  public List<Payload> payloads() {
    return Stream.of(data, pending == null ? null : pending.draft)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Whether the data or the draft needs this chunk. */
  public boolean names(Key chunk) {
    return payloads().stream().anyMatch(payload -> payload.names(chunk));
  }

  static Content read(FieldReader fields) {
    if (!fields.has(DATA) && fields.has(MIGRATIONS)) {
      throw fields.damaged(DATA);
    }
    Content settled =
        new Content(
            fields.texts(OWNERS),
            fields.texts(MIGRATIONS),
            fields.nestedOrNull(DATA, Payload::read),
            Link.readOrNull(fields, "last"),
            null,
            fields.nestedOrNull(TOMBSTONE, Tombstone::read),
            HistoryStamp.readOrNull(fields),
            fields.plainExcept(Head.RESERVED));
    return settled.withPending(fields.nestedOrNull(PENDING, at -> Pending.read(at, settled)));
  }

  FieldWriter write(FieldWriter fields) {
    return fields
        .all(attributes)
        .texts(OWNERS, owners)
        .texts(MIGRATIONS, migrations)
        .nested(DATA, data, Payload::toValue)
        .nested("last", last, Link::toValue)
        .nested(PENDING, pending, it -> it.toValue(this))
        .nested(HistoryStamp.NAME, history, HistoryStamp::toValue)
        .nested(TOMBSTONE, tombstone, Tombstone::toValue);
  }
}
