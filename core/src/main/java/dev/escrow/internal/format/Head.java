package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A profile's one mutable record. Each acquisition raises the epoch, and each write by the holder
 * raises the sequence.
 *
 * @param forced the last version whose lock was taken from its holder, rather than released
 * @param erasing whether an operator has begun to erase the profile; nobody may lock it
 * @param borrower the acquisition that the session has lent the profile to; the lock stays the
 *     session's
 */
public record Head(
    Address address,
    Version version,
    @Nullable Lock lock,
    @Nullable Version forced,
    Content content,
    boolean erasing,
    @Nullable String borrower,
    Stamps stamps) {
  private static final String UNUSED = "unusedSince";

  /** The names that a head's own fields have or may get, which a game's attributes may not. */
  public static final Set<String> RESERVED =
      Set.of(
          "pk",
          "sk",
          "epoch",
          "seq",
          "ruledOut",
          "format",
          "lock",
          "borrower",
          "forced",
          "stamps",
          "erasing",
          "owners",
          "migrations",
          "data",
          "last",
          "pending",
          "wear",
          "tombstone",
          "history",
          "checkpoint",
          "life",
          UNUSED);

  /** A head that is not lent, and has had no optimistic commit. */
  public Head(
      Address address,
      Version version,
      @Nullable Lock lock,
      @Nullable Version forced,
      Content content,
      boolean erasing) {
    this(address, version, lock, forced, content, erasing, null, Stamps.NONE);
  }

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
    return nextEpoch(taker, lock == null ? forced : version, null);
  }

  /**
   * As {@link #takenBy}, for a session's lock that its lender or its borrower has given up.
   *
   * @param taker the borrower, or null as the session takes its profile back
   */
  public Head passedTo(@Nullable String taker) {
    return nextEpoch(lock, forced, taker);
  }

  /** This version, marked as the work of one optimistic commit. */
  public Head stamped(long token) {
    return new Head(address, version, lock, forced, content, erasing, borrower, stamps.plus(token));
  }

  /** This version, on offer to a borrower. */
  public Head lentTo(String acquisition) {
    return new Head(address, version, lock, forced, content, erasing, acquisition, stamps);
  }

  private Head nextEpoch(
      @Nullable Lock holder, @Nullable Version lastForced, @Nullable String lentTo) {
    return new Head(
        address,
        new Version(version.epoch() + 1, 0),
        holder,
        lastForced,
        content,
        erasing,
        lentTo,
        stamps.aged());
  }

  /** The holder's next head. A borrower unlocks by handing the profile back to its session. */
  public Head next(Content written, boolean unlock) {
    Version next = new Version(version.epoch(), version.sequence() + 1);
    return new Head(
        address,
        next,
        unlock && borrower == null ? null : lock,
        forced,
        written,
        erasing,
        unlock ? null : borrower,
        stamps);
  }

  /** This version, with other content. */
  public Head with(Content other) {
    return new Head(address, version, lock, forced, other, erasing, borrower, stamps);
  }

  /** This version, emptied of all but these owners, and closed to locks. */
  public Head markedForErasure(List<String> owners) {
    return new Head(
        address, version, lock, forced, Content.EMPTY.withOwners(owners), true, borrower, stamps);
  }

  /** The free head that ends an erasure. */
  public Head buried(Tombstone tombstone) {
    Head next = takenBy(null);
    return new Head(
        address,
        next.version,
        null,
        next.forced,
        Content.erased(tombstone),
        false,
        null,
        next.stamps);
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

  /** The next version of a stored head, dated as unused. Any other write drops the date. */
  public static Item markedUnused(Item item, Instant now) {
    return FieldWriter.amend(item, UNUSED, new Value.Whole(now.toEpochMilli()));
  }

  /** The date that {@link #markedUnused} gave a stored head, if it has not been written since. */
  public static @Nullable Instant unusedSince(Item item) {
    return item.fields().get(UNUSED) instanceof Value.Whole millis
        ? Instant.ofEpochMilli(millis.number())
        : null;
  }

  /** Whether a stored head has a pending that would delete it. */
  public static boolean mayBeDeleted(Item item) {
    return item.fields().get(Content.PENDING) instanceof Value.Fields pending
        && pending.fields().containsKey("tombstone");
  }

  public static Head parse(Address address, Item item) {
    FieldReader fields = FieldReader.of(item, "head", address.id());
    return new Head(
        address,
        item.version(),
        fields.nestedOrNull("lock", Lock::read),
        fields.nestedOrNull("forced", at -> new Version(at.whole("epoch"), at.whole("seq"))),
        Content.read(fields),
        fields.has("erasing"),
        fields.textOrNull("borrower"),
        Stamps.read(fields, "stamps"));
  }

  public Item toItem() {
    FieldWriter fields =
        new FieldWriter()
            .nested("lock", lock, Lock::toValue)
            .nested("forced", forced, Head::toValue)
            .text("borrower", borrower)
            .put("stamps", stamps.toValue())
            .flag("erasing", erasing);
    return content.write(fields).toItem(address.headKey(), version);
  }

  private static Value toValue(Version at) {
    return new FieldWriter().whole("epoch", at.epoch()).whole("seq", at.sequence()).toValue();
  }
}
