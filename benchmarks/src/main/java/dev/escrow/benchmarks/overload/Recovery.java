package dev.escrow.benchmarks.overload;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.escrow.Profile;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Servers offer one shared profile twelve trades a second, which it can sustain, and are disturbed
 * once. Trades that start 30 to 50 s after the disturbance must all commit, with a median at most
 * twice what it was.
 */
final class Recovery {
  private static final double RATE = 12;
  private static final int PLAYERS = 20;
  private static final Duration GRACE = ofSeconds(30);
  private static final Duration SPAN = ofSeconds(20);

  private final World world;
  private final List<Node> nodes;
  private final Map<Node, List<Profile<Purse>>> players = new HashMap<>();
  private final Traffic trades;
  private final double formerMedian;

  private Recovery(World world, int servers) {
    this.world = world;
    this.nodes = world.start(servers);
    nodes.forEach(node -> players.put(node, node.admit(PLAYERS)));
    this.trades = new Traffic(world).atRate(RATE, this::deposit);
    world.time.advance(SPAN);
    this.formerMedian = trades.seconds(0.5, 0, world.now());
  }

  /** The server that has just taken the lock pauses for 7 s. Only its trade may abort. */
  static Report fromPausedHolder(World world, int servers) {
    Recovery run = new Recovery(world, servers);
    pause(world, List.of(run.nextHolder()), ofSeconds(7));
    return run.recover().failures("aborted in all", run.trades, 1);
  }

  /** Half the servers, the holder among them, pause for 20 s while their trades queue up. */
  static Report fromLongPause(World world, int servers) {
    Recovery run = new Recovery(world, servers);
    Node holder = run.nextHolder();
    Stream<Node> others = run.nodes.stream().filter(node -> !node.equals(holder));
    List<Node> half = Stream.concat(Stream.of(holder), others).limit((servers + 1) / 2).toList();
    pause(world, half, ofSeconds(20));
    return run.recover().note("aborted in all", run.trades.failures());
  }

  /** Ten times the load for five seconds. */
  static Report fromBurst(World world, int servers) {
    Recovery run = new Recovery(world, servers);
    Traffic burst = new Traffic(world).atRate(9 * RATE, run::deposit);
    world.time.advance(ofSeconds(5));
    burst.stop();
    return run.recover().note("aborted of the burst", burst.failures());
  }

  /** The table throttles every call for two minutes. No session may end. */
  static Report fromThrottling(World world, int servers) {
    Recovery run = new Recovery(world, servers);
    world.cluster.throttle(ofMinutes(2), call -> true);
    world.time.advance(ofMinutes(2));
    Report report = run.recover();
    Stream<Profile<Purse>> everyone = run.players.values().stream().flatMap(List::stream);
    return report
        .atMost("sessions lost", everyone.filter(p -> p.state() == Profile.State.ENDED).count(), 0)
        .note("aborted in all", run.trades.failures());
  }

  private static void pause(World world, List<Node> paused, Duration duration) {
    paused.forEach(node -> node.server().pause());
    world.time.advance(duration);
    paused.forEach(node -> node.server().resume());
  }

  private CompletableFuture<?> deposit() {
    Node node = world.any(nodes);
    return node.deposit(world.any(requireNonNull(players.get(node))));
  }

  /** Waits until a server hears that it has the bank's lock. */
  private Node nextHolder() {
    CompletableFuture<Node> holder = new CompletableFuture<>();
    for (Node node : nodes) {
      node.server()
          .storage()
          .onReply(
              call -> {
                if (call.step() == Step.ACQUIRE && call.answer().equals(Optional.of(true))) {
                  holder.complete(node);
                }
              });
    }
    return world.time.await(holder);
  }

  private Report recover() {
    world.time.advance(GRACE);
    double from = world.now();
    long requests = world.requests();
    world.time.advance(SPAN);
    double to = world.now();
    double requestsACommit =
        (double) (world.requests() - requests) / Math.max(1, trades.succeededSince(from));
    trades.drain();
    return new Report()
        .note("median before, s", formerMedian)
        .atMost("after, s", trades.seconds(0.5, from, to), 2 * formerMedian)
        .atMost("aborted after", trades.failed(from, to), 0)
        .atMost("unanswered", trades.unanswered(), 0)
        .note("requests a commit", requestsACommit);
  }
}
