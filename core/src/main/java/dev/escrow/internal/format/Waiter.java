package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;

/**
 * A server's place in line for a contended lock. It is only advice: safety never depends on it.
 *
 * @param id the acquisition that waits
 * @param since the head's epoch when it began to wait, which orders waiters without a clock
 * @param stateless whether its server has no beat
 */
public record Waiter(Address address, String server, String id, long since, boolean stateless)
    implements Comparable<Waiter> {
  /** What the sort keys of waiters start with. Listing a head's sort key finds them too. */
  public static final String PREFIX = Address.HEAD + "#wait#";

  public static Waiter parse(Address address, Item item) {
    return new Waiter(
        address,
        FieldReader.of(item, "waiter", address.id()).text("server"),
        item.key().sort().substring(PREFIX.length()),
        item.version().epoch(),
        item.fields().containsKey("stateless"));
  }

  public Item toItem() {
    return new FieldWriter()
        .text("server", server)
        .flag("stateless", stateless)
        .toItem(
            new Key(address.partition(), PREFIX + id),
            new Version(since, 0),
            FieldReader.FIRST_FORMAT);
  }

  @Override
  public int compareTo(Waiter other) {
    return since != other.since ? Long.compare(since, other.since) : id.compareTo(other.id);
  }
}
