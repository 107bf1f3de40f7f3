package dev.escrow.benchmarks.overload;

import static java.time.Duration.ofSeconds;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.Timings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Work that touches very many profiles at once. Past its usual size, a target grows with it. */
final class Crowds {
  private Crowds() {}

  /** Changed players move from one live server to ten. */
  static Report move(World world, int count) {
    List<Node> destinations = world.start(10);
    List<Profile<Purse>> players = world.start().admitAndPlay(count);

    long requests = world.requests();
    Traffic loads = new Traffic(world);
    players.forEach(player -> loads.add(world.any(destinations).load(player.key())));
    loads.drain();
    Report report =
        arrivals(loads, 15 * growth(count, 10_000))
            .note("requests a player", (double) (world.requests() - requests) / count);
    world.time.advance(Timings.defaults().autosave().multipliedBy(2));
    return report.atMost("players who lost progress", world.unsaved(players).size(), 0);
  }

  /** A dead server's players load on another, whose own players go on trading. */
  static Report takeOver(World world, int count) {
    Node survivor = world.start();
    Node dead = world.start();
    List<Profile<Purse>> players = dead.admit(count);
    Traffic bystanders =
        new Traffic(world).atRate(20, trades(world, survivor, survivor.admit(400)));
    world.time.advance(ofSeconds(2));

    dead.server().kill();
    long requests = world.requests();
    Traffic loads = new Traffic(world);
    players.forEach(player -> loads.add(survivor.load(player.key())));
    loads.drain();
    bystanders.drain();
    double deadAfter = Timings.defaults().deadAfter().toSeconds();
    return arrivals(loads, deadAfter + 4 * growth(count, 5_000))
        .note("requests a player", (double) (world.requests() - requests) / count)
        .atMost("slowest bystander, s", bystanders.longestSeconds(), 0.2)
        .failures("bystanders aborted", bystanders, 0);
  }

  /** One transaction pays this many shared profiles. */
  static Report wideTransaction(World world, int count) {
    Node node = world.start();
    Profile<Purse> payer = node.admit(1).get(0);
    return single(
        world, count, node.pay(payer, keys(count).stream().map(node.purses()::shared).toList()));
  }

  /** One transaction mails this many players. */
  static Report massMail(World world, int count) {
    Node node = world.start();
    return single(world, count, node.mail(node.admit(1).get(0), keys(count)));
  }

  /** Each call is a trade within a random one of the pairs that these players form. */
  static Supplier<CompletableFuture<?>> trades(
      World world, Node node, List<Profile<Purse>> players) {
    return () -> {
      int first = 2 * world.random.nextInt(players.size() / 2);
      return node.pay(players.get(first), List.of(players.get(first + 1)));
    };
  }

  private static Report arrivals(Traffic loads, double limit) {
    return new Report()
        .failures("loads failed", loads, 0)
        .atMost("last answer, s", loads.longestSeconds(), limit);
  }

  private static Report single(World world, int count, CompletableFuture<Outcome> transaction) {
    Traffic one = new Traffic(world);
    one.add(transaction);
    one.drain();
    return new Report()
        .atMost("taken, s", one.longestSeconds(), 2 * growth(count, 1_000))
        .failures("aborted", one, 0);
  }

  private static List<String> keys(int count) {
    return IntStream.range(0, count).mapToObj(i -> "k" + i).toList();
  }

  private static double growth(int size, int usual) {
    return Math.max(1, (double) size / usual);
  }
}
