package dev.escrow.benchmarks.overload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.testing.Call;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Storage throttles some calls for a while, and every server stays alive. */
final class Throttling {
  private static final int PAIRS_OF_SERVERS = 10;
  private static final int PLAYERS_ON_EACH = 20;

  private Throttling() {}

  /** Writes to the holders' own partitions are throttled for this many seconds. */
  static Report ofHolders(World world, int seconds) {
    List<Node> holders = world.start(PAIRS_OF_SERVERS);
    Set<String> ids =
        holders.stream().map(node -> node.server().escrow().serverId()).collect(toSet());
    Predicate<Call> calls =
        call -> call.isWrite() && call.server().filter(ids::contains).isPresent();
    return duringHandOffs(world, holders, seconds, calls);
  }

  /** All writes are throttled for this many seconds. */
  static Report ofTheTable(World world, int seconds) {
    return duringHandOffs(world, world.start(PAIRS_OF_SERVERS), seconds, Call::isWrite);
  }

  /** One server makes this many trades a second, and a quarter of its players are throttled. */
  static Report ofAQuarterOfTheKeys(World world, int rate) {
    Node node = world.start();
    List<Profile<Purse>> players = node.admit(2_000);
    List<Profile<Purse>> unlucky = players.subList(0, 500);
    Traffic hit = new Traffic(world).atRate(rate * 0.25, Crowds.trades(world, node, unlucky));
    Traffic spared =
        new Traffic(world)
            .atRate(rate * 0.75, Crowds.trades(world, node, players.subList(500, 2_000)));
    world.time.advance(ofSeconds(10));

    double start = world.now();
    Set<ProfileId> throttled = unlucky.stream().map(Profile::id).collect(toSet());
    world.cluster.throttle(
        ofSeconds(20), call -> call.profile().filter(throttled::contains).isPresent());
    world.time.advance(ofSeconds(20));
    double end = world.now();
    hit.stop();
    spared.drain();
    double median = spared.seconds(0.5, 0, start);
    double ninetieth = spared.seconds(0.9, 0, start);
    return new Report()
        .note("median before, s", median)
        .atMost("during, s", spared.seconds(0.5, start, end), 1.2 * median)
        .atMost("90th percentile during, s", spared.seconds(0.9, start, end), 1.5 * ninetieth)
        .failures("unthrottled trades aborted", spared, 0);
  }

  /** Saves are throttled for longer than two autosaves. They must land soon after it ends. */
  static Report ofAutosaves(World world, int count) {
    List<Profile<Purse>> players = world.start().admitAndPlay(count);
    long requests = world.requests();
    world.cluster.throttle(ofSeconds(70), call -> call.isWrite() && call.profile().isPresent());
    world.time.advance(ofSeconds(70));
    double tries = (double) (world.requests() - requests) / count;

    int waited = 0;
    for (; waited < 120 && !world.unsaved(players).isEmpty(); waited++) {
      world.time.advance(ofSeconds(1));
    }
    return new Report()
        .atMost("all saved after, s", waited, 10)
        .atMost("tries a player meanwhile", tries, 70);
  }

  /**
   * Each holder has a rival that loads half its changed players, at moments from just before the
   * throttling to its end. A load may fail, but no holder may be taken for dead.
   */
  private static Report duringHandOffs(
      World world, List<Node> holders, int seconds, Predicate<Call> calls) {
    List<Profile<Purse>> players = new ArrayList<>();
    Traffic loads = new Traffic(world);
    Map<Node, List<Profile<Purse>>> wanted = new LinkedHashMap<>();
    for (Node holder : holders) {
      Node rival = world.start();
      rival.admit(1);
      List<Profile<Purse>> held = holder.admitAndPlay(PLAYERS_ON_EACH);
      players.addAll(held);
      wanted.put(rival, held.subList(0, PLAYERS_ON_EACH / 2));
    }
    wanted.forEach(
        (rival, held) -> {
          for (int i = 0; i < held.size(); i++) {
            String key = held.get(i).key();
            long millis = world.random.nextLong(i == 0 ? 200 : seconds * 1_000L);
            world.time.schedule(ofMillis(millis), () -> loads.add(rival.load(key)));
          }
        });
    world.time.advance(ofMillis(200));
    world.cluster.throttle(ofSeconds(seconds), calls);
    world.time.advance(ofSeconds(seconds));
    loads.drain();
    world.time.advance(Timings.defaults().autosave().multipliedBy(2));

    long stolen = players.stream().filter(Throttling::lostItsLock).count();
    return new Report()
        .atMost("sessions stolen", stolen, 0)
        .atMost("players who lost progress", world.unsaved(players).size(), 0)
        .note("loads failed", loads.failures());
  }

  private static boolean lostItsLock(Profile<Purse> player) {
    return player.ended().isDone() && player.ended().join() == EndReason.LOCK_LOST;
  }
}
