package dev.escrow.benchmarks.sections;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Child;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.rivals.EscrowMarket;
import dev.escrow.benchmarks.rivals.HandWritten;
import dev.escrow.benchmarks.rivals.Market;
import dev.escrow.benchmarks.rivals.Peer;
import dev.escrow.benchmarks.wire.Trace;
import dev.escrow.benchmarks.wire.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/** How many requests each call sends, and how many of them its caller waits for in turn. */
public final class RoundTrips {
  private static final Duration DELAY = Duration.ofMillis(60);
  private static final int BYTES = 16 * Shape.KB;
  private static final int TRIES = 5;

  private final Table table =
      Table.start(
          "Round trips, on 16 KB item lists unless stated",
          "call",
          "by",
          "round trips",
          "target",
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
    section.handWrittenSessions(HandWritten.plain(rig.client(wire.endpoint())), locker, wire);
  }

  private void trades(Rig rig, Wire wire, Wire moto, List<Peer> peers) {
    ItemList shape = new ItemList();
    Market market = new EscrowMarket<>(rig.escrow(wire.endpoint()), shape, BYTES, 0);
    measure("trade", "**Escrow**", 2, wire, () -> {}, market::trade);
    for (Peer peer : peers) {
      measure(
          "trade", peer.name(), "", moto, () -> {}, peer.open(shape, BYTES).orElseThrow()::trade);
    }
  }

  private void sessions(Escrow escrow, Wire wire) {
    ItemList shape = new ItemList();
    ProfileStore<ItemList.Player> store = shape.storeOn(escrow);
    Random random = new Random(0);
    SharedProfile<ItemList.Player> large = store.shared("large");
    large.updateAndSave(none -> shape.ofSize(1000 * Shape.KB, 0)).join();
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
    measure("load", by, 2, wire, release, load);
    measure("save", by, 1, wire, () -> {}, save);
    release.run();
    measure("release", by, "", wire, load, release);
    measure("load, 1 MB", by, 2, wire, release, () -> session.push(store.load("large").join()));
    release.run();
    measure("view", by, "", wire, () -> {}, () -> store.view("player").join());
    Runnable deposit = () -> offline.updateAndSave(value -> shape.earn(value, 1)).join();
    measure("shared update", by, "", wire, () -> {}, deposit);
  }

  private void handWrittenSessions(HandWritten peer, Child locker, Wire wire) {
    ItemList shape = new ItemList();
    byte[] json = shape.encode(shape.ofSize(BYTES, 0));
    Runnable save = () -> peer.save("player", json);
    Runnable acquire = () -> locker.ask("acquire");
    Runnable release = () -> locker.ask("release");
    Runnable read = () -> peer.load("player");
    measure("save", "PutItem", "", wire, () -> {}, save);
    measure("load", "GetItem, with no lock", "", wire, () -> {}, read);
    measure("load", "lock client, GetItem", "", wire, release, inTurn(acquire, read));
    release.run();
    measure("release", "PutItem, lock client", "", wire, acquire, inTurn(save, release));
  }

  private static Runnable inTurn(Runnable first, Runnable second) {
    return () -> {
      first.run();
      second.run();
    };
  }

  /** Reports the try with the median number of requests, since background work joins a few. */
  private void measure(
      String call, String by, Object target, Wire wire, Runnable prepare, Runnable work) {
    List<Trace> tries = new ArrayList<>();
    for (int i = 0; i < TRIES; i++) {
      prepare.run();
      tries.add(wire.record(work).withoutPresence());
    }
    tries.sort(Comparator.comparingInt(Trace::requests).thenComparingInt(Trace::roundTrips));
    Trace median = tries.get(TRIES / 2);
    table.row(
        call,
        by,
        median.roundTrips(),
        target,
        median.requests(),
        median.writeUnits(),
        median.readUnits());
  }
}
