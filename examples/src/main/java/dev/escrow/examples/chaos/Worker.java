package dev.escrow.examples.chaos;

import dev.escrow.Escrow;
import dev.escrow.Timings;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.backend.Backend;
import dev.escrow.examples.backend.Pause;
import dev.escrow.examples.chaos.Report.Route;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Lobby;
import dev.escrow.testing.FaultyStorage;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.LoggerFactory;

/**
 * One process, with a game server and a stateless one. It trades until it is killed, or its
 * standard input closes.
 */
final class Worker {
  static final World WORLD = cast();
  static final Duration DEAD_AFTER = Duration.ofMillis(1500);

  private static final int PLAYERS = 48;

  /** The last few players never log in, so that stateless servers also write without locks. */
  private static final int EVER_ONLINE = 36;

  private static final int TRADERS = 3;

  /** Short, so that traders move on to other players and do not queue behind a dead server. */
  private static final Duration WAIT_LIMIT = Duration.ofMillis(600);

  /** Each storage call is slowed as by a network, which leaves the processor to the others. */
  private static final Duration ROUND_TRIP = Duration.ofMillis(30);

  private Worker() {}

  private static World cast() {
    Map<String, Goods> starters = new LinkedHashMap<>();
    for (int i = 0; i < PLAYERS; i++) {
      starters.put("player-" + i, Goods.of(1000, "sword-" + i, "shield-" + i, "ring-" + i));
    }
    return new World(starters);
  }

  /** Takes the endpoint of the local DynamoDB server. */
  public static void main(String[] args) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          LoggerFactory.getLogger(Worker.class).error("A server failed", failure);
          Runtime.getRuntime().halt(1);
        });
    FaultyStorage storage =
        FaultyStorage.wrap(
            DynamoDbStorage.create(
                Backend.localClient(URI.create(args[0])).build(), Backend.TABLE));
    storage.latency(ROUND_TRIP);
    Timings timings =
        Timings.defaults()
            .withPresence(DEAD_AFTER.dividedBy(5), DEAD_AFTER)
            .withWaitLimit(WAIT_LIMIT);
    Game game = Game.on(Escrow.on(storage).timings(timings).build());
    Lobby lobby = new Lobby(game, (player, reason) -> {});
    repeat(() -> admitSomeone(lobby));
    for (int i = 0; i < TRADERS; i++) {
      repeat(new Trader(game, lobby, Route.LOCAL)::trade);
    }
    Game handler = Game.on(Escrow.on(storage).stateless().timings(timings).build());
    repeat(new Trader(game, lobby, Route.REMOTE)::trade);
    repeat(new Trader(handler, new Lobby(handler, (player, reason) -> {}), Route.STATELESS)::trade);
    // The pipe closes when the supervisor ends, however it ends.
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }

  /** Takes a player from whichever server has them: live, paused or dead. */
  private static void admitSomeone(Lobby lobby) {
    String name = WORLD.players().get(ThreadLocalRandom.current().nextInt(EVER_ONLINE));
    if (lobby.online().stream().noneMatch(session -> session.key().equals(name))) {
      lobby.join(name).thenRun(() -> new Report(Report.Kind.JOINED, name).send());
    }
    Pause.of(Duration.ofMillis(150));
  }

  private static void repeat(Runnable step) {
    new Thread(
            () -> {
              while (true) {
                step.run();
              }
            })
        .start();
  }
}
