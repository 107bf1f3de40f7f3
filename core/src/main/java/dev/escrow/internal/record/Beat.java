package dev.escrow.internal.record;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;

/** A server's presence record. Its version moves for as long as the server lives. */
public final class Beat {
  /** What the partitions of servers start with. */
  public static final String SERVERS = "server#";

  /** The sort key of a presence record. */
  public static final String SORT = "beat";

  private Beat() {}

  public static String partition(String server) {
    return SERVERS + server;
  }

  public static Key key(String server) {
    return new Key(partition(server), SORT);
  }

  public static Item item(String server, Version version) {
    return new FieldWriter().toItem(key(server), version);
  }

  /** The version of a stored beat, if this server can tell what it means. */
  public static Version versionOf(Item item) {
    FieldReader.of(item, "presence", null);
    return item.version();
  }
}
