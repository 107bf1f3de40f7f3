package dev.escrow.benchmarks.overload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;

import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.error.UnsavedProfilesException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** What {@code close()} saves. */
final class Closing {
  private static final double DEADLINE = Timings.defaults().closeDeadline().toSeconds();

  private Closing() {}

  /** Every changed player has a trade queued on one shared profile. */
  static Report withQueuedTrades(World world, int players) {
    return closeWhileTrading(world, world.start(), players);
  }

  /** Ten such players, while every other server always has a trade waiting on that profile. */
  static Report whileOthersContend(World world, int servers) {
    Node closing = world.start();
    Traffic others = new Traffic(world);
    HotProfile.keepWaiting(world.start(servers - 1), 1, node -> others);
    world.time.advance(ofSeconds(10));
    Report report = closeWhileTrading(world, closing, 10);
    others.stop();
    return report;
  }

  /** Many changed players on a slow table. Those that do not fit in the deadline must be named. */
  static Report atLatency(World world, int count, Duration latency) {
    Node node = world.start();
    List<Profile<Purse>> players = node.admitAndPlay(count);
    world.cluster.limit(world.limits.withLatency(latency, latency));

    double start = world.now();
    Set<String> named = close(node);
    double seconds = world.now() - start;
    List<String> unsaved = world.unsaved(players);
    return new Report()
        .note("saved", count - unsaved.size())
        .atMost("close, s", seconds, DEADLINE)
        .atMost("lost but not named", unsaved.stream().filter(k -> !named.contains(k)).count(), 0);
  }

  private static Report closeWhileTrading(World world, Node node, int count) {
    List<Profile<Purse>> players = node.admitAndPlay(count);
    Traffic trades = new Traffic(world);
    players.forEach(player -> trades.add(node.deposit(player)));
    world.time.advance(ofMillis(100));

    double seconds = world.timed(() -> close(node));
    world.time.advance(ofSeconds(1));
    return new Report()
        .atMost("players who lost progress", world.unsaved(players).size(), 0)
        .atMost("close, s", seconds, DEADLINE)
        .note("trades committed", trades.successes().size())
        .atMost("unanswered", trades.unanswered(), 0);
  }

  /** Returns the keys that the server says it could not save. */
  private static Set<String> close(Node node) {
    try {
      node.server().close();
      return Set.of();
    } catch (UnsavedProfilesException e) {
      return e.unsaved().keySet().stream().map(ProfileId::key).collect(toSet());
    }
  }
}
