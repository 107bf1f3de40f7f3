package dev.escrow.internal.format;

import dev.escrow.ProfileId;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a value that a profile once had. Checkpoints have a partition of their own, which no
 * load reads. A large value is stored in parts, so that a listing of the checkpoints stays small.
 *
 * @param id unique within the profile
 * @param written when the value was written
 * @param taken when the value was superseded
 * @param last the newest transaction that the value includes
 * @param inline the start of the value's zstd frame; null if the profile stood deleted at the time
 * @param parts how many parts hold the rest of the frame
 */
public record Checkpoint(
    ProfileId profile,
    String id,
    long era,
    long life,
    Instant written,
    Instant taken,
    Instant expires,
    List<String> owners,
    List<String> migrations,
    @Nullable Link last,
    Value.@Nullable Bytes inline,
    int parts) {
  /** What the partitions of checkpoints start with. */
  public static final String PARTITIONS = "history#";

  /** What the sort keys of checkpoints start with. Those of their parts do not. */
  public static final String PREFIX = "at#";

  private static final String PART = "part#";
  private static final String EXPIRES = "expires";
  private static final String ERA = "era";
  private static final int MAX_PARTS = 64;

  /** Oldest first. */
  public static final Comparator<Checkpoint> ORDER =
      Comparator.comparing(Checkpoint::written)
          .thenComparing(Checkpoint::taken)
          .thenComparing(Checkpoint::id);

  /** What pruning reads of a checkpoint or of a part, which may have lost its checkpoint. */
  public record Expiry(long era, Instant time) {
    public static Expiry parse(Item item) {
      FieldReader fields = FieldReader.of(item, "checkpoint", null);
      return new Expiry(fields.whole(ERA), Instant.ofEpochMilli(fields.whole(EXPIRES)));
    }
  }

  public static String partitionOf(ProfileId profile) {
    return PARTITIONS + profile.store() + "#" + profile.key();
  }

  /** The profile that an item with this key is a checkpoint of, or a part of one. */
  public static Optional<ProfileId> profileOf(Key key) {
    String[] names = key.partition().split("#", 3);
    return key.partition().startsWith(PARTITIONS)
            && names.length == 3
            && (key.sort().startsWith(PREFIX) || key.sort().startsWith(PART))
        ? Optional.of(new ProfileId(names[1], names[2]))
        : Optional.empty();
  }

  public static Checkpoint parse(ProfileId profile, Item item) {
    FieldReader fields = FieldReader.of(item, "checkpoint", profile);
    return new Checkpoint(
        profile,
        item.key().sort().substring(PREFIX.length()),
        fields.whole(ERA),
        fields.whole("life"),
        Instant.ofEpochMilli(fields.whole("written")),
        Instant.ofEpochMilli(fields.whole("taken")),
        Instant.ofEpochMilli(fields.whole(EXPIRES)),
        fields.texts("owners"),
        fields.texts("migrations"),
        Link.readOrNull(fields, "last"),
        fields.has("zstd") ? fields.bytes("zstd") : null,
        (int) fields.whole("parts", MAX_PARTS));
  }

  public boolean holdsData() {
    return inline != null;
  }

  public Checkpoint withOwners(List<String> others) {
    return new Checkpoint(
        profile, id, era, life, written, taken, expires, others, migrations, last, inline, parts);
  }

  public Key partKey(int index) {
    return new Key(partitionOf(profile), PART + id + "#" + index);
  }

  public byte[] bytesOf(Item part) {
    return FieldReader.of(part, "checkpoint", profile).bytes("bytes").array();
  }

  public Item part(int index, byte[] bytes, Version version) {
    return expiry().put("bytes", new Value.Bytes(bytes)).toItem(partKey(index), version);
  }

  public Item toItem(Version version) {
    return expiry()
        .whole("life", life)
        .whole("written", written.toEpochMilli())
        .whole("taken", taken.toEpochMilli())
        .texts("owners", owners)
        .texts("migrations", migrations)
        .nested("last", last, Link::toValue)
        .put("zstd", inline)
        .whole("parts", parts)
        .toItem(new Key(partitionOf(profile), PREFIX + id), version);
  }

  private FieldWriter expiry() {
    return new FieldWriter().whole(ERA, era).whole(EXPIRES, expires.toEpochMilli());
  }
}
