package dev.escrow.internal.record;

import static java.util.Objects.requireNonNull;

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
  public record Pending(Link link, Payload draft) {
    private static Pending read(FieldReader fields, Payload data) {
      return new Pending(
          Link.read(fields, "tx"),
          fields.has(Payload.PATCH)
              ? data.withPatch(fields.bytes(Payload.PATCH))
              : fields.nested("draft", Payload::read));
    }

    /** A draft that is the data under a patch is stored as only that patch. */
    private Value toValue(@Nullable Payload data) {
      FieldWriter fields = new FieldWriter().put("tx", link.toValue());
      return draft.patch() != null && draft.withPatch(null).equals(data)
          ? fields.put(Payload.PATCH, draft.patch()).toValue()
          : fields.put("draft", draft.toValue()).toValue();
    }
  }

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
    if (!fields.has(DATA) && (fields.has("pending") || fields.has("migrations"))) {
      throw fields.damaged(DATA);
    }
    Payload data = fields.nestedOrNull(DATA, Payload::read);
    return new Content(
        fields.texts("owners"),
        fields.texts("migrations"),
        data,
        Link.readOrNull(fields, "last"),
        fields.nestedOrNull("pending", at -> Pending.read(at, requireNonNull(data))),
        fields.has("wear") ? fields.nested("wear", Wear::read) : Wear.NONE);
  }

  FieldWriter write(FieldWriter fields) {
    return fields
        .texts("owners", owners)
        .texts("migrations", migrations)
        .nested(DATA, data, Payload::toValue)
        .nested("last", last, Link::toValue)
        .nested("pending", pending, it -> it.toValue(data))
        .nested("wear", wear.equals(Wear.NONE) ? null : wear, Wear::toValue);
  }
}
