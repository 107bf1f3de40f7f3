package dev.escrow.examples.market;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Replies;
import dev.escrow.examples.market.MarketState.Status;
import dev.escrow.testing.Injection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the visitors' and the bots' trades, one at a time so that each can be watched, and springs
 * the sabotage. Thread-safe.
 */
final class Desk implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Desk.class);
  private static final int MOST_WAITING = 16;

  /**
   * A trade to run.
   *
   * @param players the first one's server runs it, and the others join that server
   * @param others whatever else it touches
   * @param trade is given the players' sessions
   * @param onApplied runs once the trade is known to have committed
   */
  record Order(
      String title,
      String id,
      List<String> players,
      List<Subject> others,
      BiFunction<Game, List<Profile<Player>>, CompletableFuture<Outcome>> trade,
      Runnable onApplied) {}

  private final Servers servers;
  private final Feed feed;
  private final AtomicReference<Sabotage> sabotage = new AtomicReference<>(Sabotage.NONE);
  private final ExecutorService clerk =
      new ThreadPoolExecutor(1, 1, 0, SECONDS, new ArrayBlockingQueue<>(MOST_WAITING));

  Desk(Servers servers, Feed feed) {
    this.servers = servers;
    this.feed = feed;
  }

  Sabotage sabotage() {
    return requireNonNull(sabotage.get());
  }

  void arm(Sabotage next) {
    sabotage.set(next);
  }

  CompletableFuture<Answer> trade(Order order) {
    return submit(() -> run(order));
  }

  CompletableFuture<Answer> move(String player) {
    return submit(
        () -> {
          GameServer target = up(servers.otherThan(up(servers.homeOf(player)).server())).server();
          Activity activity =
              feed.open(
                  player + " moves to " + target.name(), target, List.of(Subject.player(player)));
          return guarded(
              activity,
              () ->
                  servers.bring(player, target).isPresent()
                      ? activity.end(Status.DONE, "The old server saved " + player + " and let go.")
                      : activity.end(Status.ABORTED, target.name() + " died."));
        });
  }

  private CompletableFuture<Answer> submit(Supplier<Answer> work) {
    try {
      return CompletableFuture.supplyAsync(work, clerk);
    } catch (RejectedExecutionException e) {
      throw new Refusal("Too many trades are waiting.");
    }
  }

  private Answer run(Order order) {
    order.players.forEach(player -> up(servers.homeOf(player)));
    Servers.Life host = up(servers.homeOf(order.players.get(0)));
    List<Subject> touched = new ArrayList<>(order.others);
    order.players.forEach(player -> touched.add(Subject.player(player)));
    touched.add(Subject.transaction(order.id));
    Activity activity = feed.open(order.title, host.server(), touched);
    return guarded(
        activity,
        () ->
            attempt(order, host.server(), activity)
                .map(outcome -> conclude(order, activity, outcome))
                .orElseGet(() -> cutOff(order, host, activity)));
  }

  private Optional<Outcome> attempt(Order order, GameServer server, Activity activity) {
    List<Profile<Player>> sessions =
        order.players.stream().flatMap(player -> servers.bring(player, server).stream()).toList();
    if (sessions.size() < order.players.size()) {
      return Optional.empty();
    }
    Sabotage chosen = sabotage();
    Sabotage armed = !chosen.kills() || servers.takeKillPermit() ? chosen : Sabotage.NONE;
    Injection trap = armed.arm(server, order.id);
    try {
      return server.unlessKilled(
          Replies.tell(order.trade.apply(server.game(), sessions), activity::say));
    } finally {
      // A trade that declines writes nothing, so the sabotage waits for the next.
      trap.lift();
      if (trap.hits() > 0) {
        sabotage.compareAndSet(armed, Sabotage.NONE);
      } else if (armed.kills()) {
        servers.returnKillPermit();
      }
    }
  }

  private static Answer conclude(Order order, Activity activity, Outcome outcome) {
    if (!outcome.applied()) {
      return activity.end(Status.ABORTED);
    }
    order.onApplied.run();
    return activity.end(outcome instanceof Outcome.Committed ? Status.COMMITTED : Status.DUPLICATE);
  }

  /** Once the players are recovered, an attempt that has not won never will. */
  private static Answer cutOff(Order order, Servers.Life host, Activity activity) {
    Answer answer =
        activity.end(Status.CUT_OFF, host.server().name() + " died before it could answer.");
    host.takenOver()
        .thenCompose(heir -> heir.game().escrow().outcome(order.id))
        .thenAccept(
            found -> {
              if (found.filter(Outcome::applied).isPresent()) {
                order.onApplied.run();
                activity.end(
                    Status.COMMITTED,
                    "The server died, but the decision was stored: the trade stands.");
              } else {
                activity.end(
                    Status.ROLLED_BACK, "The server died before the decision: nothing changed.");
              }
            });
    return answer;
  }

  private static Answer guarded(Activity activity, Supplier<Answer> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      LOG.error("An action failed", e);
      return activity.end(Status.CUT_OFF, "The server could not finish. The console says why.");
    }
  }

  private static Servers.Life up(Servers.Life life) {
    if (life.server().process().isKilled()) {
      throw new Refusal(life.server().name() + " is down. Try again in a moment.");
    }
    return life;
  }

  @Override
  public void close() {
    clerk.shutdownNow();
  }
}
