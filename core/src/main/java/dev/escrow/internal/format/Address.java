package dev.escrow.internal.format;

import dev.escrow.ProfileId;
import dev.escrow.storage.Key;
import java.util.Comparator;
import java.util.Optional;

/**
 * A profile or its inbox, each of which has a partition. A store's name holds no {@code #}, so no
 * two addresses share one. The natural order is the order of locking: inboxes last.
 */
public record Address(ProfileId id, boolean inbox) implements Comparable<Address> {
  /** The sort key of a head, which the sort keys of its waiters start with too. */
  public static final String HEAD = "head";

  private static final String PROFILE = "profile#";
  private static final String INBOX = "inbox#";
  private static final Comparator<Address> LOCK_ORDER =
      Comparator.comparing(Address::inbox)
          .thenComparing(address -> address.id.store())
          .thenComparing(address -> address.id.key());

  public static Address profile(ProfileId id) {
    return new Address(id, false);
  }

  public static Address inboxOf(ProfileId id) {
    return new Address(id, true);
  }

  /** What the partitions of a store's profiles start with. */
  public static String profilesOf(String store) {
    return PROFILE + store + "#";
  }

  /** The address with this partition, if it is a profile's or an inbox's. */
  public static Optional<Address> parse(String partition) {
    boolean inbox = partition.startsWith(INBOX);
    String[] parts = partition.split("#", 3);
    return (inbox || partition.startsWith(PROFILE)) && parts.length == 3
        ? Optional.of(new Address(new ProfileId(parts[1], parts[2]), inbox))
        : Optional.empty();
  }

  public String partition() {
    return (inbox ? INBOX : PROFILE) + id.store() + "#" + id.key();
  }

  public Key headKey() {
    return new Key(partition(), HEAD);
  }

  @Override
  public int compareTo(Address other) {
    return LOCK_ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return inbox ? "the inbox of " + id : id.toString();
  }

  static Address read(FieldReader fields, String name) {
    return parse(fields.text(name)).orElseThrow(() -> fields.damaged(name));
  }
}
