package dev.escrow.benchmarks.overload;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.escrow.Profile;
import dev.escrow.ProfileView;
import dev.escrow.testing.Limits;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.VirtualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One run's cluster, with the ways to look at what it stored. */
final class World {
  /** Longer than any lock outlives its dead holder, and than a claim backs off. */
  private static final Duration LONGEST_RECOVERY = ofMinutes(3);

  /** Lets a wide transaction unlock its profiles, so that the audit need not recover each one. */
  private static final Duration SETTLING = ofSeconds(3);

  private static final Duration AUDIT_EVERY = ofSeconds(10);

  final TestCluster cluster;
  final VirtualTime time;
  final Limits limits;
  final SplittableRandom random;
  private final Books books = new Books();
  private final List<Node> nodes = new ArrayList<>();
  private final Node auditor;

  World(long seed, Limits limits) {
    this.cluster = TestCluster.withSeed(seed);
    this.time = cluster.time();
    this.limits = limits;
    this.random = new SplittableRandom(seed).split().split();
    cluster.limit(limits);
    this.auditor = Node.on(cluster.start("auditor"), books);
    auditor.server().storage().latency(Duration.ZERO);
  }

  Node start() {
    Node node = Node.on(cluster.start("s" + nodes.size()), books);
    nodes.add(node);
    return node;
  }

  List<Node> start(int count) {
    return IntStream.range(0, count).mapToObj(i -> start()).toList();
  }

  /** Seconds since the run began. */
  double now() {
    return time.nanoTime() / 1e9;
  }

  /** The seconds that the action takes. */
  double timed(Runnable action) {
    double start = now();
    action.run();
    return now() - start;
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** The requests so far, but for beats and polls for requests. */
  long requests() {
    return cluster.usage().minus(cluster.usage(Step.BEAT, Step.POLL)).requests();
  }

  /** What is durable of a profile. Looking takes no time. */
  Purse stored(String key) {
    return auditor.purses().view(key).join().map(ProfileView::value).orElse(Purse.NEW);
  }

  /** The players whose progress is not durable. */
  List<String> unsaved(List<Profile<Purse>> players) {
    return players.stream().map(Profile::key).filter(key -> stored(key).progress() == 0).toList();
  }

  /**
   * Kills every server, and checks that each coin exists once and is where the outcomes say.
   *
   * @throws AssertionError if that is not so
   */
  void audit() {
    cluster.limit(Limits.none());
    time.advance(SETTLING);
    nodes.forEach(node -> node.server().kill());
    time.advance(ofSeconds(1));
    if (fault().isEmpty()) {
      return;
    }
    // Coins may be in the mail, which only a session claims.
    books.keys().forEach(auditor::load);
    for (long i = 0; i < LONGEST_RECOVERY.dividedBy(AUDIT_EVERY); i++) {
      time.advance(AUDIT_EVERY);
      if (fault().isEmpty()) {
        return;
      }
    }
    throw new AssertionError("coins were not conserved: " + fault().orElseThrow());
  }

  private Optional<String> fault() {
    Map<String, Purse> stored = new LinkedHashMap<>();
    books.keys().forEach(key -> stored.put(key, stored(key)));
    return books.fault(stored);
  }
}
