package dev.escrow.internal.record;

import dev.escrow.storage.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a head says about its profile.
 *
 * @param migrations those that both the data and the pending draft have had
 * @param data null until the first save
 * @param last the newest settled transaction, where the profile's history starts
 */
public record Content(
    List<String> owners,
    List<String> migrations,
    @Nullable Payload data,
    @Nullable Link last,
    @Nullable Pending pending,
    Wear wear) {
  public static final Content EMPTY =
      new Content(List.of(), List.of(), null, null, null, Wear.NONE);

  static final String DATA = "data";

  /** A draft that replaces the data exactly if its attempt is the journal record's winner. */
  public record Pending(Link link, Payload draft) {}

  /** This content once the pending's journal record is known; null if there is no such record. */
  public Content settledBy(@Nullable Journal journal) {
    if (pending == null) {
      return this;
    }
    return journal != null && journal.wonBy(pending.link.attempt())
        ? new Content(owners, migrations, pending.draft, pending.link, null, wear)
        : new Content(owners, migrations, data, last, null, wear);
  }

  public Content withOwners(List<String> others) {
    return new Content(others, migrations, data, last, pending, wear);
  }

  /** The owners, which for a profile that was never saved are its key. */
  public List<String> ownersOrDefault(Address address) {
    return data == null && !address.inbox() ? List.of(address.id().key()) : owners;
  }

  /** The data and the draft, if present. */
  public List<Payload> payloads() {
    if (data == null) {
      return List.of();
    }
    return pending == null ? List.of(data) : List.of(data, pending.draft);
  }

  /** Whether the data or the draft needs this snapshot. */
  public boolean names(String snapshot) {
    return payloads().stream().anyMatch(payload -> snapshot.equals(payload.snapshot()));
  }

  static Content read(FieldReader fields) {
    Pending pending =
        fields.nestedOrNull(
            "pending", at -> new Pending(Link.read(at, "tx"), at.nested("draft", Payload::read)));
    if (!fields.has(DATA) && (pending != null || fields.has("migrations"))) {
      throw fields.damaged(DATA);
    }
    return new Content(
        fields.texts("owners"),
        fields.texts("migrations"),
        fields.nestedOrNull(DATA, Payload::read),
        Link.readOrNull(fields, "last"),
        pending,
        fields.has("wear") ? fields.nested("wear", Wear::read) : Wear.NONE);
  }

  FieldWriter write(FieldWriter fields) {
    return fields
        .texts("owners", owners)
        .texts("migrations", migrations)
        .nested(DATA, data, Payload::toValue)
        .nested("last", last, Link::toValue)
        .nested("pending", pending, Content::toValue)
        .nested("wear", wear.equals(Wear.NONE) ? null : wear, Wear::toValue);
  }

  private static Value toValue(Pending pending) {
    return new FieldWriter()
        .put("tx", pending.link.toValue())
        .put("draft", pending.draft.toValue())
        .toValue();
  }
}
