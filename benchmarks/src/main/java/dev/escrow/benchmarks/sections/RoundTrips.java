package dev.escrow.benchmarks.sections;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.benchmarks.data.Contents;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.data.Workload;
import dev.escrow.benchmarks.rig.Child;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.rivals.EscrowMarket;
import dev.escrow.benchmarks.rivals.HandWritten;
import dev.escrow.benchmarks.rivals.ItemPerEntry;
import dev.escrow.benchmarks.rivals.Market;
import dev.escrow.benchmarks.rivals.Peer;
import dev.escrow.benchmarks.rivals.PeerMarket;
import dev.escrow.benchmarks.rivals.WholeProfile;
import dev.escrow.benchmarks.wire.Trace;
import dev.escrow.benchmarks.wire.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** How many requests each call sends, and how many of them its caller waits for in turn. */
public final class RoundTrips {
  private static final Duration DELAY = Duration.ofMillis(60);
  private static final int BYTES = 16 * Shape.KB;
  private static final int LARGE_BYTES = 1000 * Shape.KB;

  private final Table table =
      Table.start(
          "Round trips, on 16 KB item lists unless stated",
          "call",
          "by",
          "round trips",
          "requests",
          "write units",
          "read units");

  private RoundTrips() {}

  public static void run(Rig rig) throws IOException {
    Wire moto = rig.wire(rig.moto());
    Wire wire = rig.wire(rig.dynalite());
    List<Peer> peers = Peer.all(rig, moto.endpoint());
    Child locker = rig.peer("LockClientPeer", wire.endpoint());
    RoundTrips section = new RoundTrips();
    wire.delay(DELAY);
    moto.delay(DELAY);
    section.trades(rig, wire, moto, peers);
    section.sessions(rig.escrow(wire.endpoint()), wire);
    DynamoDbAsyncClient client = rig.client(wire.endpoint());
    section.wholeProfiles(WholeProfile.compressed(client), locker, wire);
    section.entries(ItemPerEntry.withSeparateWrites(client), wire);
  }

  private void trades(Rig rig, Wire wire, Wire moto, List<Peer> peers) {
    ItemList shape = new ItemList();
    Market market = new EscrowMarket<>(rig.escrow(wire.endpoint()), shape, BYTES, 0);
    measure("trade", "**Escrow**", wire, () -> {}, market::trade);
    for (Peer peer : peers) {
      PeerMarket<?> players = peer.open(shape, BYTES).orElseThrow();
      measure("trade", peer.name(), moto, () -> {}, players::trade);
      measure("save", peer.name(), moto, () -> {}, () -> players.save(Workload.SMALL));
    }
  }

  private void sessions(Escrow escrow, Wire wire) {
    ItemList shape = new ItemList();
    ProfileStore<ItemList.Player> store = shape.storeOn(escrow);
    Random random = new Random(0);
    SharedProfile<ItemList.Player> large = store.shared("large");
    large.updateAndSave(none -> shape.ofSize(LARGE_BYTES, 0)).join();
    SharedProfile<ItemList.Player> offline = store.shared("player");
    offline.updateAndSave(none -> shape.ofSize(BYTES, 0)).join();

    Deque<Profile<ItemList.Player>> session = new ArrayDeque<>();
    Runnable load = () -> session.push(store.load("player").join());
    Runnable release =
        () -> {
          if (!session.isEmpty()) {
            session.pop().release().join();
          }
        };
    Runnable save =
        () -> {
          session.element().update(value -> shape.play(value, random));
          session.element().save().join();
        };
    String by = "**Escrow**";
    measure("load", by, wire, release, load);
    measure("save", by, wire, () -> {}, save);
    release.run();
    measure("release", by, wire, load, release);
    measure("load, 1 MB", by, wire, release, () -> session.push(store.load("large").join()));
    release.run();
    measure("view", by, wire, () -> {}, () -> store.view("player").join());
    measure("view, 1 MB", by, wire, () -> {}, () -> store.view("large").join());
    Runnable deposit = () -> offline.updateAndSave(value -> shape.earn(value, 1)).join();
    measure("shared update", by, wire, () -> {}, deposit);
  }

  private void wholeProfiles(HandWritten peer, Child locker, Wire wire) {
    ItemList shape = new ItemList();
    Contents profile = shape.contents(shape.ofSize(BYTES, 0));
    Runnable save = () -> peer.save(profile);
    Runnable acquire = () -> locker.ask("acquire");
    Runnable release = () -> locker.ask("release");
    String locked = peer.name() + ", with the lock client";
    save.run();
    measure("load", peer.name(), wire, () -> {}, peer::load);
    measure("load", locked, wire, release, inTurn(acquire, peer::load));
    release.run();
    measure("release", locked, wire, acquire, inTurn(save, release));
    peer.save(shape.contents(shape.ofSize(LARGE_BYTES, 0)));
    measure("load, 1 MB", peer.name(), wire, () -> {}, peer::load);
  }

  private void entries(HandWritten peer, Wire wire) {
    PeerMarket<?> players = stock(peer, BYTES, wire);
    String by = "item per entry";
    measure("save", peer.name(), wire, () -> {}, () -> players.save(Workload.SMALL));
    measure("load", by, wire, () -> {}, peer::load);
    measure("read coins and one entry", by, wire, () -> {}, () -> peer.readForChange(0).join());
    stock(peer, LARGE_BYTES, wire);
    measure("load, 1 MB", by, wire, () -> {}, peer::load);
  }

  private static PeerMarket<?> stock(HandWritten peer, int bytes, Wire wire) {
    wire.delay(Duration.ZERO);
    PeerMarket<?> players = peer.open(new ItemList(), bytes).orElseThrow();
    peer.storeInFull();
    wire.delay(DELAY);
    return players;
  }

  private static Runnable inTurn(Runnable first, Runnable second) {
    return () -> {
      first.run();
      second.run();
    };
  }

  private void measure(String call, String by, Wire wire, Runnable prepare, Runnable work) {
    Trace median = wire.typical(prepare, work);
    table.row(
        call, by, median.roundTrips(), median.requests(), median.writeUnits(), median.readUnits());
  }
}
