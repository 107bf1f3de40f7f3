package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;
import java.time.Duration;
import java.util.Optional;

/** A server's presence record. Its version moves for as long as the server lives. */
public final class Beat {
  /** What the partitions of servers start with. */
  public static final String SERVERS = "server#";

  /** The sort key of a presence record. */
  public static final String SORT = "beat";

  private static final String DEAD_AFTER = "deadAfter";

  private Beat() {}

  public static String partition(String server) {
    return SERVERS + server;
  }

  public static Key key(String server) {
    return new Key(partition(server), SORT);
  }

  /**
   * A key beside the beat at which nothing is ever stored, so that deleting it is a harmless write.
   */
  public static Key probeKey(String server) {
    return new Key(partition(server), "probe");
  }

  /** It stays in the first format, because servers of release 0.1.0 watch it too. */
  public static Item item(String server, Version version, Duration deadAfter) {
    return new FieldWriter()
        .whole(DEAD_AFTER, Math.max(1, deadAfter.toMillis()))
        .toItem(key(server), version, FieldReader.FIRST_FORMAT);
  }

  /** How long the beat may stand still, by its server's own setting. Release 0.1.0 did not say. */
  public static Optional<Duration> deadAfterOf(Item item) {
    FieldReader fields = FieldReader.of(item, "presence", null);
    return fields.has(DEAD_AFTER)
        ? Optional.of(Duration.ofMillis(fields.whole(DEAD_AFTER)))
        : Optional.empty();
  }

  /** The version of a stored beat, if this server can tell what it means. */
  public static Version versionOf(Item item) {
    FieldReader.of(item, "presence", null);
    return item.version();
  }
}
