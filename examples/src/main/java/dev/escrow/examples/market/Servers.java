package dev.escrow.examples.market;

import static java.util.Objects.requireNonNull;

import dev.escrow.Profile;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.backend.GameServer;
import dev.escrow.examples.backend.Pause;
import dev.escrow.examples.game.Player;
import dev.escrow.examples.market.MarketState.Health;
import dev.escrow.examples.market.MarketState.Status;
import dev.escrow.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The two game servers, and which one each player is connected to. When one dies, its players join
 * the other, and it is then restarted. At most one is down at a time. Thread-safe.
 */
final class Servers implements AutoCloseable {
  static final List<String> NAMES = List.of("east", "west");

  private static final Duration SLOW_ROUND_TRIP = Duration.ofMillis(400);
  private static final Duration RESTART_AFTER = Duration.ofSeconds(2);

  /**
   * One life of a server.
   *
   * @param takenOver completes, once it has died, when the other server has recovered its players
   */
  record Life(GameServer server, CompletableFuture<Void> takenOver) {
    /** This, or a refusal if it is dead. */
    Life up() {
      if (server.process().isKilled()) {
        throw new Refusal(server.name() + " is down. Try again in a moment.");
      }
      return this;
    }

    Health health() {
      if (!server.process().isKilled()) {
        return Health.UP;
      }
      return takenOver.isDone() ? Health.RESTARTING : Health.DEAD;
    }
  }

  private final Storage storage;
  private final Feed feed;
  private final GameServer operator;
  private final Map<String, Life> lives = new ConcurrentHashMap<>();
  private final Map<String, String> homes = new ConcurrentHashMap<>();
  private volatile boolean slow;
  private boolean killPermit = true;
  private boolean closed;

  /** Starts both servers, gives out the starter goods, and loads half of the players on each. */
  Servers(Storage storage, World world, Feed feed) {
    this.storage = storage;
    this.feed = feed;
    operator = watched("operator");
    NAMES.forEach(this::start);
    world.populate(named(NAMES.get(0)).server.game());
    List<String> players = world.players();
    for (int i = 0; i < players.size(); i++) {
      bring(players.get(i), named(NAMES.get(2 * i / players.size())).server);
    }
  }

  /** The name of the server whose id a stored lock holds. An id starts with the name. */
  static String nameIn(String id) {
    return NAMES.stream().filter(id::startsWith).findAny().orElse(id);
  }

  /** The server that restores players. It has none of its own, and cannot be killed. */
  GameServer operator() {
    return operator;
  }

  Life named(String name) {
    Life life = lives.get(name);
    if (life == null) {
      throw new IllegalArgumentException("there is no such server");
    }
    return life;
  }

  /** The player's server, which may be dead. */
  Life homeOf(String player) {
    return named(requireNonNull(homes.get(player)));
  }

  private Life otherThan(GameServer server) {
    return named(NAMES.get(1 - NAMES.indexOf(server.name())));
  }

  List<MarketState.Server> states() {
    return NAMES.stream().map(name -> new MarketState.Server(name, named(name).health())).toList();
  }

  /** Connects the player to this server, and blocks for the session. Empty if the server dies. */
  Optional<Profile<Player>> bring(String player, GameServer server) {
    // A takeover lists a dead server's players once, so nobody may join them afterwards.
    synchronized (this) {
      if (server.process().isKilled()) {
        return Optional.empty();
      }
      homes.put(player, server.name());
    }
    return server.unlessKilled(server.lobby().join(player));
  }

  /** Takes the right to kill a server, which comes back when that server has restarted. */
  synchronized boolean takeKillPermit() {
    boolean free = killPermit;
    killPermit = false;
    return free;
  }

  synchronized void returnKillPermit() {
    killPermit = true;
  }

  boolean isSlow() {
    return slow;
  }

  void setSlow(boolean slow) {
    this.slow = slow;
  }

  private GameServer watched(String name) {
    GameServer server = GameServer.start(name, storage);
    server.process().storage().latency(() -> slow ? SLOW_ROUND_TRIP : Duration.ZERO);
    server.process().storage().onCall(call -> feed.observe(server, call));
    return server;
  }

  private synchronized void start(String name) {
    if (closed) {
      return;
    }
    GameServer server = watched(name);
    Life life = new Life(server, new CompletableFuture<>());
    lives.put(name, life);
    server.process().killed().thenRunAsync(() -> succeed(life), task -> new Thread(task).start());
  }

  private void succeed(Life dead) {
    GameServer heir = otherThan(dead.server).server;
    try {
      takeOver(dead.server, heir);
      dead.takenOver.complete(null);
    } catch (RuntimeException e) {
      dead.takenOver.completeExceptionally(e);
    }
    Pause.of(RESTART_AFTER);
    restart(dead.server.name());
  }

  /** One step, so that whoever sees both servers up may kill one. */
  private synchronized void restart(String name) {
    start(name);
    returnKillPermit();
  }

  private synchronized List<String> playersOn(GameServer server) {
    return homes.keySet().stream()
        .filter(player -> server.name().equals(homes.get(player)))
        .sorted()
        .toList();
  }

  /** Recovery needs no code here: loading a profile finishes whatever the dead server left. */
  private void takeOver(GameServer dead, GameServer heir) {
    List<String> stranded = playersOn(dead);
    if (stranded.isEmpty()) {
      return;
    }
    Activity activity =
        feed.openTakeover(
            heir.name() + " takes over from " + dead.name(),
            heir,
            stranded.stream().map(Subject::player).toList());
    activity.say("Watching " + dead.name() + "'s heartbeat, which has stopped.");
    try {
      stranded.stream().map(heir.lobby()::join).toList().forEach(CompletableFuture::join);
      stranded.forEach(player -> homes.put(player, heir.name()));
      activity.end(Status.DONE, "Recovered " + String.join(", ", stranded) + ".");
    } catch (RuntimeException e) {
      activity.end(Status.ABORTED, "Storage failed. Each player is recovered when next loaded.");
      throw e;
    } finally {
      feed.closeTakeover();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    operator.close();
    lives.values().forEach(life -> life.server.close());
  }
}
