package dev.escrow.benchmarks.overload;

import static java.time.Duration.ofSeconds;

import dev.escrow.Profile;
import dev.escrow.testing.Step;
import dev.escrow.testing.Usage;
import java.time.Duration;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One shared profile that many servers always want. */
final class HotProfile {
  private static final Duration WARM_UP = ofSeconds(10);
  private static final Duration SPAN = ofSeconds(30);

  private HotProfile() {}

  /** Each server has one trade waiting. */
  static Report oneWaitingOnEach(World world, int servers) {
    Traffic trades = new Traffic(world);
    keepWaiting(world.start(servers), 1, node -> trades);
    world.time.advance(WARM_UP);

    double start = world.now();
    long requests = world.requests();
    world.time.advance(SPAN);
    trades.stop();
    double commits = trades.succeededSince(start);
    return new Report()
        .atLeast("commits a second", commits / SPAN.toSeconds(), 20)
        .atMost("requests a commit", (world.requests() - requests) / Math.max(1, commits), 25)
        .note("longest wait, s", trades.longestSeconds())
        .failures("aborted", trades, 0);
  }

  /** Each server has ten waiting. One starves if it gets less than half an equal share. */
  static Report tenWaitingOnEach(World world, int servers) {
    List<Node> nodes = world.start(servers);
    Map<Node, Traffic> trades = new LinkedHashMap<>();
    keepWaiting(nodes, 10, node -> trades.computeIfAbsent(node, first -> new Traffic(world)));
    world.time.advance(WARM_UP);

    double start = world.now();
    world.time.advance(SPAN);
    Collection<Traffic> all = trades.values();
    all.forEach(Traffic::stop);
    var commits = all.stream().mapToLong(each -> each.succeededSince(start)).summaryStatistics();
    return new Report()
        .atLeast("commits a second", (double) commits.getSum() / SPAN.toSeconds(), 45)
        .atLeast("fewest on one server", commits.getMin(), Math.max(1, commits.getAverage() / 2))
        .note("longest wait, s", all.stream().mapToDouble(Traffic::longestSeconds).max().orElse(0))
        .atMost("aborted", all.stream().mapToLong(Traffic::failed).sum(), 0);
  }

  /**
   * Three servers update a profile that stores this many KB. An update may cost one reading of all
   * of it, and ten units for its lock.
   */
  static Report large(World world, int kilobytes) {
    List<Node> nodes = world.start(3);
    byte[] noise = new byte[kilobytes * 1024];
    world.random.nextBytes(noise);
    Purse large = new Purse(0, 0, Base64.getEncoder().encodeToString(noise));
    nodes.get(0).bank().updateAndSave(purse -> large).join();
    world.time.advance(ofSeconds(5));

    Usage before = world.cluster.usage().minus(world.cluster.usage(Step.POLL));
    Traffic updates = new Traffic(world);
    nodes.forEach(node -> updates.backToBack(() -> node.bank().updateAndSave(Purse::played)));
    world.time.advance(ofSeconds(10));
    updates.drain();
    Usage used = world.cluster.usage().minus(world.cluster.usage(Step.POLL)).minus(before);

    int applied = updates.successes().size();
    long stored = world.stored(nodes.get(0).bank().key()).progress();
    if (stored < applied || stored > applied + updates.failed() + updates.unanswered()) {
      throw new AssertionError(applied + " updates succeeded, but " + stored + " are stored");
    }
    double unitsAnUpdate = (double) used.readUnits() / Math.max(1, applied);
    return new Report()
        .atMost("read units an update", unitsAnUpdate, kilobytes / 4.0 + 10)
        .note("updates", applied)
        .failures("failed", updates, 0);
  }

  /** Gives each server this many players, who deposit again as soon as they are answered. */
  static void keepWaiting(List<Node> nodes, int players, Function<Node, Traffic> traffic) {
    Map<Node, List<Profile<Purse>>> admitted = new LinkedHashMap<>();
    nodes.forEach(node -> admitted.put(node, node.admit(players)));
    admitted.forEach(
        (node, all) ->
            all.forEach(player -> traffic.apply(node).backToBack(() -> node.deposit(player))));
  }
}
