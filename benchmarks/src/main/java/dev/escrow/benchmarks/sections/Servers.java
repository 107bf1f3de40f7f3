package dev.escrow.benchmarks.sections;

import dev.escrow.Escrow;
import dev.escrow.LoadOptions;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.benchmarks.data.ItemList;
import dev.escrow.benchmarks.data.Shape;
import dev.escrow.benchmarks.rig.Child;
import dev.escrow.benchmarks.rig.Clocks;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.benchmarks.rig.Rig;
import dev.escrow.benchmarks.rig.Table;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** Work that spans servers, in real time and with default timings. */
public final class Servers {
  private static final int TRIES = 7;
  private static final int CROWD = 1000;
  private static final int DEPOSITS_EACH = 200;

  private record Node(Escrow escrow, ProfileStore<ItemList.Player> players) {}

  private final ItemList shape = new ItemList();
  private final Random random = new Random(0);
  private final Semaphore delivered = new Semaphore(0);
  private final List<Node> nodes = new ArrayList<>();
  private final Table table =
      Table.start("Between servers", "measure", "median, s", "worst, s", "tries");

  private Servers(Rig rig, URI endpoint) {
    for (int i = 0; i < 3; i++) {
      Escrow escrow = rig.escrow(endpoint);
      nodes.add(
          new Node(
              escrow,
              escrow
                  .store("players", shape.type())
                  .template(shape.ofSize(Shape.KB, 0))
                  .mail(Long.class, shape::earn)
                  .onChanged((profile, value) -> noteDelivery(profile))
                  .build()));
    }
  }

  public static void run(Rig rig) throws IOException {
    URI endpoint = rig.dynalite();
    Servers section = new Servers(rig, endpoint);
    section.crowd();
    section.handOffs();
    section.deposits();
    section.mail();
    section.kills(rig, endpoint);
  }

  private ProfileStore<ItemList.Player> on(int node) {
    return nodes.get(node % nodes.size()).players;
  }

  private void crowd() {
    Many.players(on(0), CROWD, i -> shape.ofSize(Shape.KB, i));
    double seconds =
        Clocks.seconds(
            () -> {
              List<Profile<ItemList.Player>> moved =
                  Many.atOnce(CROWD, i -> on(1).load(Many.key(i)));
              for (int i = 0; i < CROWD; i++) {
                require(
                    moved.get(i).get().equals(shape.ofSize(Shape.KB, i)),
                    "a moved player lost an update");
              }
            });
    report("1,000 players with unsaved changes move at once", List.of(seconds));
  }

  private void handOffs() {
    on(0).load("mover").join();
    List<Double> asked = new ArrayList<>();
    for (int i = 1; i <= TRIES; i++) {
      pause();
      ProfileStore<?> next = on(i);
      asked.add(Clocks.seconds(() -> next.load("mover").join()));
    }
    report("hand-off from a live server", asked);

    Profile<?> held = on(0).load("leaver").join();
    List<Double> released = new ArrayList<>();
    for (int i = 1; i <= TRIES; i++) {
      var waiting = on(i).load("leaver", LoadOptions.defaults().withoutAskingHolder());
      pause();
      long start = System.nanoTime();
      held.release().join();
      held = waiting.join();
      released.add(Clocks.secondsSince(start));
    }
    report("a waiting load, from the holder's own release", released);
  }

  private void deposits() {
    List<Double> queued = List.of(deposit("queued", DEPOSITS_EACH));
    report("600 deposits from three servers, all at once", queued);
    report("the same, one at a time on each server", List.of(deposit("serial", 1)));
  }

  private double deposit(String bank, int callersEach) {
    int callers = nodes.size() * callersEach;
    double seconds =
        Clocks.seconds(
            () ->
                Many.atOnce(
                    callers, i -> depositInTurn(on(i).shared(bank), DEPOSITS_EACH / callersEach)));
    long gained =
        on(0).view(bank).join().orElseThrow().value().coins() - shape.ofSize(Shape.KB, 0).coins();
    require(gained == (long) nodes.size() * DEPOSITS_EACH, "the bank gained " + gained);
    return seconds;
  }

  private CompletableFuture<ItemList.Player> depositInTurn(
      SharedProfile<ItemList.Player> bank, int count) {
    CompletableFuture<ItemList.Player> first = bank.updateAndSave(value -> shape.earn(value, 1));
    return count == 1 ? first : first.thenCompose(done -> depositInTurn(bank, count - 1));
  }

  private void mail() {
    on(1).load("recipient").join();
    List<Double> times = new ArrayList<>();
    for (int i = 0; i < TRIES; i++) {
      pause();
      long start = System.nanoTime();
      Shape.requireCommitted(on(0).send("recipient", "gift-" + i, 5L).join());
      delivered.acquireUninterruptibly();
      times.add(Clocks.secondsSince(start));
    }
    report("mail, from `send` to a player on another server", times);
  }

  private void noteDelivery(Profile<?> changed) {
    if (changed.key().equals("recipient")) {
      delivered.release();
    }
  }

  /** The lock client's long wait runs beside Escrow's tries; both are all but idle. */
  private void kills(Rig rig, URI endpoint) throws IOException {
    Child doomed = rig.peer("LockClientPeer", endpoint);
    Child heir = rig.peer("LockClientPeer", endpoint);
    doomed.ask("acquire");
    doomed.close();
    CompletableFuture<Double> peer =
        CompletableFuture.supplyAsync(
            () -> Clocks.seconds(() -> heir.ask("acquire")), task -> new Thread(task).start());
    List<Double> times = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      String key = "orphan-" + i;
      Child holder = rig.own(Child.of(Holder.class, endpoint, key));
      pause();
      long start = System.nanoTime();
      holder.close();
      on(0).load(key).join();
      times.add(Clocks.secondsSince(start));
    }
    report("load after the holder's `kill -9`", times);
    report("the same, by dynamodb-lock-client", List.of(peer.join()));
  }

  /** So that tries fall at any point between two beats or polls. */
  private void pause() {
    Clocks.sleep(Duration.ofMillis(100 + random.nextInt(1000)));
  }

  private void report(String measure, List<Double> seconds) {
    table.row(measure, Many.median(seconds), Collections.max(seconds), seconds.size());
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
