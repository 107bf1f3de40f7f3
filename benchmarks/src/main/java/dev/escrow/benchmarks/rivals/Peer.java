package dev.escrow.benchmarks.rivals;

import dev.escrow.benchmarks.data.Contents;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Rig;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/**
 * Another way to store two players, numbered 0 and 1. Each write blocks until it is durable. One
 * thread.
 */
public interface Peer {
  String name();

  /** Whether the design can hold this profile. */
  boolean fits(Contents profile);

  /** Begins again with these two players. */
  default void start(Contents first, Contents second) {
    // Twice, so that no earlier profile is left in an item, even as a before-image.
    trade(first, second);
    trade(first, second);
  }

  /** Replaces both profiles in one transaction. */
  void trade(Contents first, Contents second);

  /** Replaces the first profile. */
  void save(Contents first);

  /** Every peer, on a moto server at this endpoint. */
  static List<Peer> all(Rig rig, URI endpoint) throws IOException {
    DynamoDbAsyncClient client = rig.client(endpoint);
    return List.of(
        WholeProfile.plain(client),
        WholeProfile.compressed(client),
        ItemPerEntry.withAtomicSaves(client),
        new ScalarDb("ScalarDB", rig.peer("ScalarDbPeer", endpoint, false)),
        new ScalarDb("ScalarDB, one-phase", rig.peer("ScalarDbPeer", endpoint, true)));
  }

  /** Starts with two players of this size, unless they are too large. */
  default <T> Optional<PeerMarket<T>> open(Shape<T> shape, int bytes) {
    List<T> players = List.of(shape.ofSize(bytes, 0), shape.ofSize(bytes, 1));
    List<Contents> contents = players.stream().map(shape::contents).toList();
    if (!contents.stream().allMatch(this::fits)) {
      return Optional.empty();
    }
    start(contents.get(0), contents.get(1));
    return Optional.of(new PeerMarket<>(this, shape, players));
  }
}
