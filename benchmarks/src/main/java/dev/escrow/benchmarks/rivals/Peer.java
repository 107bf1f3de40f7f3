package dev.escrow.benchmarks.rivals;

import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Rig;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** Another way to write two profiles atomically. One thread. */
public interface Peer {
  String name();

  /** Whether one item can hold this profile. */
  boolean fits(byte[] json);

  /** Replaces both profiles in one transaction. */
  void write(byte[] first, byte[] second);

  /** Every peer, on a moto server at this endpoint. */
  static List<Peer> all(Rig rig, URI endpoint) throws IOException {
    DynamoDbAsyncClient client = rig.client(endpoint);
    return List.of(
        HandWritten.plain(client),
        HandWritten.strongest(client),
        new ScalarDb("ScalarDB", rig.peer("ScalarDbPeer", endpoint, false)),
        new ScalarDb("ScalarDB, one-phase", rig.peer("ScalarDbPeer", endpoint, true)));
  }

  /** Stores two players, unless they are too large. */
  default <T> Optional<Market> open(Shape<T> shape, int bytes) {
    List<T> players = new ArrayList<>(List.of(shape.ofSize(bytes, 0), shape.ofSize(bytes, 1)));
    if (!players.stream().map(shape::encode).allMatch(this::fits)) {
      return Optional.empty();
    }
    Random random = new Random(bytes);
    Market market =
        () -> {
          Shape.Pair<T> after = shape.trade(players.get(0), players.get(1), random);
          write(shape.encode(after.seller()), shape.encode(after.buyer()));
          players.set(0, after.buyer());
          players.set(1, after.seller());
        };
    // Two writes, so that no earlier profile is left in an item, even as a before-image.
    market.trade();
    market.trade();
    return Optional.of(market);
  }
}
