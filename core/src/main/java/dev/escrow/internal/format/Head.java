package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A profile's one mutable record. Each acquisition raises the epoch, and each write by the holder
 * raises the sequence.
 *
 * @param forced the last version whose lock was taken from its holder, rather than released
 * @param erasing whether an operator has begun to erase the profile; nobody may lock it
 */
public record Head(
    Address address,
    Version version,
    @Nullable Lock lock,
    @Nullable Version forced,
    Content content,
    boolean erasing) {
  /** A key that is erased and used again restarts at a random epoch, far further off than this. */
  private static final long LINEAGE = 1L << 32;

  /** What became of a holder's write, judged from a later head. */
  public enum Fate {
    /** The write applied, and nobody took the lock. */
    LANDED,
    /** The write applied, and then the lock was taken. */
    LANDED_THEN_FORCED,
    /** The lock was taken first, so the write never applies. */
    FORCED,
    /** The evidence has been overwritten. */
    UNKNOWN
  }

  /** The head that a profile's first lock creates. */
  public static Head created(Address address, long randomEpoch, @Nullable Lock lock) {
    return new Head(address, new Version(randomEpoch, 0), lock, null, Content.EMPTY, false);
  }

  /** The next epoch's first head. Write it on the condition of exactly this version. */
  public Head takenBy(@Nullable Lock taker) {
    Version next = new Version(version.epoch() + 1, 0);
    return new Head(address, next, taker, lock == null ? forced : version, content, erasing);
  }

  /** The holder's next head. */
  public Head next(Content written, boolean unlock) {
    Version next = new Version(version.epoch(), version.sequence() + 1);
    return new Head(address, next, unlock ? null : lock, forced, written, erasing);
  }

  /** This version, with other content. */
  public Head with(Content other) {
    return new Head(address, version, lock, forced, other, erasing);
  }

  /** This version, emptied of all but these owners, and closed to locks. */
  public Head markedForErasure(List<String> owners) {
    return new Head(address, version, lock, forced, Content.EMPTY.withOwners(owners), true);
  }

  /**
   * Judges a write that was rejected, perhaps only on a resend. It must be the holder's last write,
   * or be followed only by an unlock with the same content.
   */
  public Fate fateOf(Version write) {
    long epochsSince = version.epoch() - write.epoch();
    if (epochsSince == 0 && version.sequence() >= write.sequence()) {
      return Fate.LANDED;
    }
    if (epochsSince <= 0 || epochsSince >= LINEAGE) {
      return Fate.UNKNOWN;
    }
    if (forced == null || forced.epoch() < write.epoch()) {
      return Fate.LANDED; // The epoch ended unforced, which only its holder's unlock can cause.
    }
    if (forced.epoch() > write.epoch()) {
      return Fate.UNKNOWN;
    }
    return forced.sequence() >= write.sequence() ? Fate.LANDED_THEN_FORCED : Fate.FORCED;
  }

  /** Whether a stored item is a head with data, without parsing the rest of it. */
  public static boolean holdsData(Item item) {
    return item.key().sort().equals(Address.HEAD) && item.fields().containsKey(Content.DATA);
  }

  /** Whether a stored item is a head that has data, or will if its pending has won. */
  public static boolean mayHoldData(Item item) {
    return holdsData(item)
        || (item.key().sort().equals(Address.HEAD) && item.fields().containsKey(Content.PENDING));
  }

  public static Head parse(Address address, Item item) {
    FieldReader fields = FieldReader.of(item, "head", address.id());
    return new Head(
        address,
        item.version(),
        fields.nestedOrNull("lock", Lock::read),
        fields.nestedOrNull("forced", at -> new Version(at.whole("epoch"), at.whole("seq"))),
        Content.read(fields),
        fields.has("erasing"));
  }

  public Item toItem() {
    FieldWriter fields =
        new FieldWriter()
            .nested("lock", lock, Lock::toValue)
            .nested("forced", forced, Head::toValue)
            .put("erasing", erasing ? new Value.Whole(1) : null);
    return content.write(fields).toItem(address.headKey(), version);
  }

  private static Value toValue(Version at) {
    return new FieldWriter().whole("epoch", at.epoch()).whole("seq", at.sequence()).toValue();
  }
}
