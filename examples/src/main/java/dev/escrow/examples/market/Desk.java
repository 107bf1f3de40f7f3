package dev.escrow.examples.market;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escrow.EndReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.game.Replies;
import dev.escrow.examples.market.MarketState.Status;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the visitors' and the bots' trades and moves, one at a time so that each can be watched. An
 * answer is final: it is the call's own outcome or, if its server died, what the ledger holds after
 * recovery. Thread-safe.
 */
final class Desk implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Desk.class);
  private static final int MOST_WAITING = 16;

  private final Servers servers;
  private final Feed feed;
  private final Ledger ledger;
  private final Saboteur saboteur;
  private final ExecutorService clerk =
      new ThreadPoolExecutor(1, 1, 0, SECONDS, new ArrayBlockingQueue<>(MOST_WAITING));

  /** Ids of cut-off trades. None runs again before it is looked up, lest the retry pass for it. */
  private final Set<String> inDoubt = ConcurrentHashMap.newKeySet();

  Desk(Servers servers, Feed feed, Ledger ledger, Saboteur saboteur) {
    this.servers = servers;
    this.feed = feed;
    this.ledger = ledger;
    this.saboteur = saboteur;
  }

  CompletableFuture<Answer> trade(Order order) {
    return submit(
        () -> {
          order.players().forEach(player -> up(servers.homeOf(player)));
          if (inDoubt.contains(order.id())) {
            throw new Refusal("That trade is being recovered. Try again in a moment.");
          }
          Servers.Life host = up(servers.homeOf(order.players().get(0)));
          Activity activity = feed.open(order.title(), host.server(), order.subjects());
          return guarded(activity, () -> run(order, host, activity));
        });
  }

  CompletableFuture<Answer> move(String player, String server) {
    return submit(
        () -> {
          GameServer from = up(servers.homeOf(player)).server();
          GameServer to = up(servers.named(server)).server();
          if (from.equals(to)) {
            return completedFuture(new Answer(true, player + " is already on " + server + "."));
          }
          Activity activity =
              feed.open(player + " moves to " + server, to, List.of(Subject.player(player)));
          return guarded(activity, () -> completedFuture(handOff(player, from, to, activity)));
        });
  }

  private CompletableFuture<Answer> submit(Supplier<CompletableFuture<Answer>> work) {
    try {
      return CompletableFuture.supplyAsync(work, clerk).thenCompose(answer -> answer);
    } catch (RejectedExecutionException e) {
      throw new Refusal("Too many trades are waiting.");
    }
  }

  private CompletableFuture<Answer> run(Order order, Servers.Life host, Activity activity) {
    boolean committedBefore = ledger.playersIn(order.id()).isPresent();
    Optional<Outcome> outcome = attempt(order, host.server(), activity);
    if (outcome.isPresent()) {
      return completedFuture(conclude(outcome.get(), activity));
    }
    String dead = host.server().name();
    activity.end(Status.CUT_OFF, dead + " died. Recovery will tell whether the trade stands.");
    inDoubt.add(order.id());
    // Once the players are recovered, an attempt that has not won never will.
    return host.takenOver()
        .thenApply(recovered -> lookUp(order, dead, committedBefore, activity))
        .whenComplete((answer, failure) -> inDoubt.remove(order.id()));
  }

  /** Empty if the server dies first. */
  private Optional<Outcome> attempt(Order order, GameServer server, Activity activity) {
    List<Profile<Player>> sessions =
        order.players().stream().flatMap(player -> servers.bring(player, server).stream()).toList();
    if (sessions.size() < order.players().size()) {
      return Optional.empty();
    }
    return saboteur.during(
        server,
        order.id(),
        activity::remark,
        () ->
            server.unlessKilled(
                Replies.tell(order.trade().apply(server.game(), sessions), activity::say)));
  }

  private static Answer conclude(Outcome outcome, Activity activity) {
    if (outcome instanceof Outcome.Committed) {
      return activity.end(Status.COMMITTED, "The trade went through.");
    }
    return activity.end(outcome.applied() ? Status.DUPLICATE : Status.ABORTED);
  }

  private Answer lookUp(Order order, String dead, boolean committedBefore, Activity activity) {
    Optional<Set<String>> players = ledger.playersIn(order.id());
    if (players.isEmpty()) {
      return activity.end(
          Status.ROLLED_BACK, dead + " died before a decision was stored, so nothing changed.");
    }
    if (!players.get().equals(Set.copyOf(order.players()))) {
      return activity.end(Status.ABORTED, dead + " died. Someone else got there first.");
    }
    return committedBefore
        ? activity.end(Status.DUPLICATE, dead + " died, but this trade was already done.")
        : activity.end(
            Status.COMMITTED, dead + " died, but the decision was stored, so the trade stands.");
  }

  private Answer handOff(String player, GameServer from, GameServer to, Activity activity) {
    Optional<Profile<Player>> old =
        from.lobby().online().stream().filter(session -> session.key().equals(player)).findAny();
    if (servers.bring(player, to).isEmpty()) {
      return activity.end(Status.ABORTED, to.name() + " died before " + player + " arrived.");
    }
    if (old.isEmpty()) {
      return activity.end(Status.DONE, to.name() + " loaded " + player + ".");
    }
    return activity.end(
        Status.DONE,
        from.unlessKilled(old.get().ended()).equals(Optional.of(EndReason.HANDED_OFF))
            ? "%s saved %s and let go.".formatted(from.name(), player)
            : "%s stopped answering, and %s took %s over."
                .formatted(from.name(), to.name(), player));
  }

  private static CompletableFuture<Answer> guarded(
      Activity activity, Supplier<CompletableFuture<Answer>> work) {
    return completedFuture(work)
        .thenCompose(Supplier::get)
        .exceptionally(
            failure -> {
              LOG.error("An action failed", failure);
              return activity.end(Status.CUT_OFF, "The result is unknown. The console says why.");
            });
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
