package dev.escrow.examples.market;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escrow.AbortReason;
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

/**
 * Runs the visitors' and the bots' trades and moves, one at a time so that each can be watched. An
 * answer is final: it is the call's own outcome or, if its server died, what the ledger holds after
 * recovery. Thread-safe.
 */
final class Desk implements AutoCloseable {
  private static final int MOST_WAITING = 16;
  private static final int MOST_TRIES = 3;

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
          order.players().forEach(player -> servers.homeOf(player).up());
          if (inDoubt.contains(order.id())) {
            throw new Refusal("That trade is being recovered. Try again in a moment.");
          }
          Servers.Life host = servers.homeOf(order.actor()).up();
          Activity activity = feed.open(order.title(), host.server(), order.subjects());
          return completedFuture(order)
              .thenCompose(it -> run(it, host, activity))
              .exceptionally(activity::fail);
        });
  }

  CompletableFuture<Answer> move(String player, String server) {
    return submit(
        () -> {
          GameServer from = servers.homeOf(player).up().server();
          GameServer to = servers.named(server).up().server();
          if (sessionOf(player, to).isPresent()) {
            return completedFuture(new Answer(true, player + " is already on " + server + "."));
          }
          Activity activity =
              feed.open(player + " moves to " + server, to, List.of(Subject.player(player)));
          return completedFuture(activity.guard(() -> handOff(player, from, to, activity)));
        });
  }

  /** Runs work that blocks, in its turn among the trades. */
  CompletableFuture<Answer> inTurn(Supplier<Answer> work) {
    return submit(() -> completedFuture(work.get()));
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
    // Once the actor is recovered, an attempt that has not won never will.
    return host.takenOver()
        .thenApply(recovered -> lookUp(order, dead, committedBefore, activity))
        .whenComplete((answer, failure) -> inDoubt.remove(order.id()));
  }

  /** Empty if the server dies first. */
  private Optional<Outcome> attempt(Order order, GameServer server, Activity activity) {
    Optional<Profile<Player>> session = servers.bring(order.actor(), server);
    if (session.isEmpty()) {
      return Optional.empty();
    }
    return saboteur.during(
        server,
        order.id(),
        activity::remark,
        () ->
            server.unlessKilled(
                persist(
                    () ->
                        Replies.tell(
                            order.trade().apply(server.game(), session.get()), activity::say),
                    MOST_TRIES)));
  }

  /**
   * A seller's server takes back a profile that it has lent for too long, as after a lost reply.
   * That aborts the trade, which can safely run again under its id.
   */
  private static CompletableFuture<Outcome> persist(
      Supplier<CompletableFuture<Outcome>> trade, int tries) {
    return trade
        .get()
        .thenCompose(
            outcome ->
                tries > 1
                        && outcome instanceof Outcome.Aborted aborted
                        && aborted.reason() == AbortReason.LOCK_LOST
                    ? persist(trade, tries - 1)
                    : completedFuture(outcome));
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
    Optional<Profile<Player>> old = sessionOf(player, from);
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

  private static Optional<Profile<Player>> sessionOf(String player, GameServer server) {
    return server.lobby().online().stream().filter(it -> it.key().equals(player)).findAny();
  }

  @Override
  public void close() {
    clerk.shutdownNow();
  }
}
