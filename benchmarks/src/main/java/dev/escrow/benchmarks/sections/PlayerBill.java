package dev.escrow.benchmarks.sections;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.data.Workload;
import dev.escrow.benchmarks.rig.Child;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import dev.escrow.benchmarks.rivals.HandWritten;
import dev.escrow.benchmarks.rivals.ItemPerEntry;
import dev.escrow.benchmarks.rivals.Peer;
import dev.escrow.benchmarks.rivals.PeerMarket;
import dev.escrow.benchmarks.wire.Exchange;
import dev.escrow.benchmarks.wire.Trace;
import dev.escrow.benchmarks.wire.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** What a player online costs: by the hour, when idle, and by the month. */
public final class PlayerBill {
  private static final int BYTES = 64 * Shape.KB;
  private static final int SAVES_PER_HOUR = 120;
  private static final int HOURS = 3;
  private static final int IDLE_PLAYERS = 100;

  /** Longer than the autosave interval, so that a needless save would be seen. */
  private static final Duration IDLE = Duration.ofSeconds(35);

  private static final int PLAYERS_PER_SERVER = 200;
  private static final int TRADES_PER_PLAYER_HOUR = 5;
  private static final int HOURS_PER_MONTH = 730;
  private static final double DOLLARS_PER_WRITE = 0.625e-6;
  private static final double DOLLARS_PER_READ = 0.125e-6;

  /** Capacity units. */
  private record Cost(double writes, double reads) {
    static Cost of(Trace trace) {
      return new Cost(trace.writeUnits(), trace.readUnits());
    }

    Cost times(double factor) {
      return new Cost(writes * factor, reads * factor);
    }

    Cost plus(Cost other) {
      return new Cost(writes + other.writes, reads + other.reads);
    }

    String monthly(int players) {
      double hourly = writes * DOLLARS_PER_WRITE + reads * DOLLARS_PER_READ;
      return String.format(Locale.ROOT, "$%,.0f", hourly * HOURS_PER_MONTH * players);
    }
  }

  private final Rig rig;
  private final Wire wire;
  private final DynamoDbAsyncClient client;
  private int players = IDLE_PLAYERS;

  private PlayerBill(Rig rig) throws IOException {
    this.rig = rig;
    this.wire = rig.wire(rig.dynalite());
    this.client = rig.client(wire.endpoint());
  }

  public static void run(Rig rig) throws IOException {
    new PlayerBill(rig).print();
  }

  private void print() throws IOException {
    Wire moto = rig.wire(rig.moto());
    List<Peer> peers = new ArrayList<>(Peer.all(rig, moto.endpoint()));
    peers.add(ItemPerEntry.withSeparateWrites(rig.client(moto.endpoint())));
    printSaves(moto, peers);
    printMonth(moto, peers);
  }

  private void printSaves(Wire moto, List<Peer> peers) {
    Comparison table =
        new Comparison(
            "Write units per player-hour: 120 saves of 64 KB",
            List.of("each save changes", "shape"),
            peers);
    for (Workload workload : Workload.values()) {
      for (Shape<?> shape : Shape.all()) {
        if (workload.suits(shape)) {
          table.row(
              List.of(workload, shape.name()),
              escrowHour(shape, workload, 0).writes,
              peer ->
                  peer.open(shape, BYTES)
                      .map(market -> peerSaves(moto, peer, market, workload).writes));
        }
      }
    }
  }

  private void printMonth(Wire moto, List<Peer> peers) throws IOException {
    Trace idle = idle();
    double perHour = 3600.0 / IDLE.toSeconds();
    Cost server = Cost.of(idle.only(Exchange::isPresence)).times(perHour);
    Cost lock = Cost.of(idle.only(it -> it.subject().startsWith("locks"))).times(perHour);
    Cost profiles = Cost.of(idle.only(it -> it.subject().contains("#players#"))).times(perHour);
    Table standing =
        Table.start("Units per hour when nothing happens", "what", "write units", "read units");
    standing.row(IDLE_PLAYERS + " loaded Escrow profiles", profiles.writes, profiles.reads);
    standing.row("one Escrow server: beats and request polling", server.writes, server.reads);
    standing.row("one lock of dynamodb-lock-client", lock.writes, lock.reads);

    Shape<?> list = new ItemList();
    Map<String, Cost> hours = new LinkedHashMap<>();
    hours.put(
        "**Escrow**",
        escrowHour(list, Workload.SMALL, TRADES_PER_PLAYER_HOUR)
            .plus(server.times(1.0 / PLAYERS_PER_SERVER)));
    for (Peer peer : peers) {
      if (peer instanceof HandWritten design) {
        Cost hour = peerHour(moto, design, list);
        hours.put(peer.name(), hour);
        hours.put(peer.name() + ", with the lock client", hour.plus(lock));
      }
    }
    Table month =
        Table.start(
            "The monthly bill, computed from measured units",
            "design",
            "write units per player-hour",
            "read units",
            "1,000 online",
            "100,000 online");
    hours.forEach(
        (name, hour) ->
            month.row(name, hour.writes, hour.reads, hour.monthly(1000), hour.monthly(100_000)));
  }

  private Trace idle() throws IOException {
    try (Escrow escrow = Rig.escrowOn(client);
        Child locker = rig.peer("LockClientPeer", wire.endpoint())) {
      ItemList shape = new ItemList();
      List<Profile<ItemList.Player>> loaded =
          Many.players(shape.storeOn(escrow), IDLE_PLAYERS, i -> shape.ofSize(Shape.KB, i));
      Many.atOnce(IDLE_PLAYERS, i -> loaded.get(i).save());
      locker.ask("acquire");
      return wire.record(() -> Clocks.sleep(IDLE));
    }
  }

  /** Two players, in sessions of an hour each. Saves are called, so no time need pass. */
  private <T> Cost escrowHour(Shape<T> shape, Workload workload, int tradesEach) {
    int first = players;
    players += 2;
    Random random = new Random(first);
    try (Escrow setup = Rig.escrowOn(client)) {
      ProfileStore<T> store = shape.storeOn(setup);
      Many.atOnce(
          2, i -> store.shared(Many.key(first + i)).updateAndSave(none -> shape.ofSize(BYTES, i)));
    }
    Trace trace =
        wire.record(
            () -> {
              try (Escrow escrow = Rig.escrowOn(client)) {
                ProfileStore<T> store = shape.storeOn(escrow);
                for (int hour = 0; hour < HOURS; hour++) {
                  List<Profile<T>> pair = Many.atOnce(2, i -> store.load(Many.key(first + i)));
                  playAnHour(escrow, shape, workload, pair, tradesEach, random);
                  Many.atOnce(2, i -> pair.get(i).release());
                }
              }
            });
    return Cost.of(trace.withoutPresence()).times(0.5 / HOURS);
  }

  private static <T> void playAnHour(
      Escrow escrow,
      Shape<T> shape,
      Workload workload,
      List<Profile<T>> pair,
      int trades,
      Random random) {
    for (int save = 0; save < SAVES_PER_HOUR; save++) {
      int number = save;
      for (Profile<T> player : pair) {
        player.update(value -> workload.play(shape, value, number, random)).join();
      }
      Many.atOnce(2, i -> pair.get(i).save());
      if (trades > 0 && save % (SAVES_PER_HOUR / trades) == 0) {
        int seller = random.nextInt(2);
        shape.trade(escrow, pair.get(seller), pair.get(1 - seller), random).join();
      }
    }
  }

  /** An hour of saves, from a sample: what a peer pays for a save does not depend on the last. */
  private static Cost peerSaves(Wire wire, Peer peer, PeerMarket<?> market, Workload workload) {
    // Only an item for each entry makes the price depend on what has changed.
    int sample = peer instanceof ItemPerEntry ? Workload.PERIOD : 1;
    return Cost.of(wire.record(() -> Many.inTurn(sample, () -> market.save(workload))))
        .times((double) SAVES_PER_HOUR / sample);
  }

  private static Cost peerHour(Wire wire, HandWritten peer, Shape<?> shape) {
    PeerMarket<?> market = peer.open(shape, BYTES).orElseThrow();
    Cost saves = peerSaves(wire, peer, market, Workload.SMALL);
    Cost trades = Cost.of(wire.record(market::trade)).times(TRADES_PER_PLAYER_HOUR / 2.0);
    peer.storeInFull();
    return saves.plus(trades).plus(Cost.of(wire.record(peer::load)));
  }
}
