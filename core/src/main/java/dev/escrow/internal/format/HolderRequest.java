package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;
import java.util.stream.Stream;

/**
 * A note to a lock's holder, in that server's partition.
 *
 * @param lockId the acquisition that it is meant for, so that a late one ends no later session
 */
public record HolderRequest(Kind kind, Address address, String lockId) {
  /** What the sort keys of requests start with. */
  public static final String PREFIX = "request#";

  /** What the holder is asked to do. */
  public enum Kind {
    RELEASE,
    MAIL
  }

  public static boolean isRequest(Key key) {
    return key.partition().startsWith(Beat.SERVERS) && key.sort().startsWith(PREFIX);
  }

  public static HolderRequest parse(Item item) {
    FieldReader fields = FieldReader.of(item, "request", null);
    String kind = fields.text("kind");
    return new HolderRequest(
        Stream.of(Kind.values())
            .filter(known -> known.name().equals(kind))
            .findAny()
            .orElseThrow(() -> fields.damaged("kind")),
        Address.read(fields, "key"),
        fields.text("lock"));
  }

  public Item toItem(String server, long randomEpoch) {
    Key key = new Key(Beat.partition(server), PREFIX + kind + "#" + lockId);
    return new FieldWriter()
        .text("kind", kind.name())
        .text("key", address.partition())
        .text("lock", lockId)
        .toItem(key, new Version(randomEpoch, 0), FieldReader.FIRST_FORMAT);
  }
}
