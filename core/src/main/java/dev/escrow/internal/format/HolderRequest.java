package dev.escrow.internal.format;

import static java.util.Objects.requireNonNull;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A note to a lock's holder, in that server's partition. A record holds a batch of them, or, in the
 * first format, one.
 *
 * @param address lets a holder that does not know the lock free it; a batch usually leaves it out
 * @param lockId the acquisition that it is meant for, so that a late one ends no later session
 * @param borrower the acquisition that asks for a loan
 */
public record HolderRequest(
    Kind kind, @Nullable Address address, String lockId, @Nullable String borrower) {
  /** A request that is no loan's. */
  public HolderRequest(Kind kind, @Nullable Address address, String lockId) {
    this(kind, address, lockId, null);
  }

  /** What the sort keys of requests start with. */
  public static final String PREFIX = "request#";

  /** What the holder is asked to do. */
  public enum Kind {
    RELEASE,
    MAIL,
    LEND
  }

  public static boolean isRequest(Key key) {
    return key.partition().startsWith(Beat.SERVERS) && key.sort().startsWith(PREFIX);
  }

  public static List<HolderRequest> parse(Item item) {
    FieldReader fields = FieldReader.of(item, "request", null);
    if (fields.has("kind")) {
      String kind = fields.text("kind");
      return List.of(
          new HolderRequest(
              Stream.of(Kind.values())
                  .filter(known -> known.name().equals(kind))
                  .findAny()
                  .orElseThrow(() -> fields.damaged("kind")),
              Address.read(fields, "key"),
              fields.text("lock")));
    }
    List<HolderRequest> requests = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      for (String text : fields.texts(kind.name())) {
        String[] parts = text.split(" ", 2);
        Address address =
            parts.length == 1
                ? null
                : Address.parse(parts[1]).orElseThrow(() -> fields.damaged(kind.name()));
        String[] ids = parts[0].split(":", 2);
        requests.add(new HolderRequest(kind, address, ids[0], ids.length == 1 ? null : ids[1]));
      }
    }
    if (requests.isEmpty()) {
      throw fields.damaged("kind");
    }
    return requests;
  }

  /** A record of these requests, which a server of release 0.1.0 cannot read. */
  public static Item batch(String server, String token, Collection<HolderRequest> requests) {
    FieldWriter fields = new FieldWriter();
    for (Kind kind : Kind.values()) {
      fields.texts(
          kind.name(),
          requests.stream()
              .filter(it -> it.kind == kind)
              .map(
                  it ->
                      it.lockId
                          + (it.borrower == null ? "" : ":" + it.borrower)
                          + (it.address == null ? "" : " " + it.address.partition()))
              .toList());
    }
    return fields.toItem(new Key(Beat.partition(server), PREFIX + token), new Version(0, 0));
  }

  /** A record of this request alone, in the first format. It must have an address. */
  public Item toItem(String server, long randomEpoch) {
    Key key = new Key(Beat.partition(server), PREFIX + kind + "#" + lockId);
    return new FieldWriter()
        .text("kind", kind.name())
        .text("key", requireNonNull(address).partition())
        .text("lock", lockId)
        .toItem(key, new Version(randomEpoch, 0), FieldReader.FIRST_FORMAT);
  }
}
