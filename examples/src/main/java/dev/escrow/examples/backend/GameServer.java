package dev.escrow.examples.backend;

import dev.escrow.Timings;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Lobby;
import dev.escrow.storage.Storage;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A game server in this process that can be killed at any storage call. A real one needs only
 * {@code Game.on(Escrow.on(storage).build())}. Thread-safe.
 */
public record GameServer(String name, TestServer process, Game game, Lobby lobby)
    implements AutoCloseable {
  /** Brisker than the defaults, so that nobody waits long to see a takeover or a resend. */
  public static final Timings TIMINGS =
      Timings.defaults()
          .withPresence(Duration.ofMillis(500), Duration.ofMillis(2500))
          .withRequestTimeout(Duration.ofSeconds(2));

  /** Starts a server with nobody on it. */
  public static GameServer start(String name, Storage storage) {
    TestServer process =
        TestServer.inRealTime(storage, settings -> settings.serverName(name).timings(TIMINGS));
    Game game = Game.on(process.escrow());
    return new GameServer(name, process, game, new Lobby(game, (player, reason) -> {}));
  }

  /** Blocks until this server's work is done. Empty if the server dies first. */
  public <T> Optional<T> unlessKilled(CompletableFuture<T> work) {
    CompletableFuture.anyOf(work, process.killed()).join();
    return work.isDone() ? Optional.of(work.join()) : Optional.empty();
  }

  @Override
  public void close() {
    process.close();
  }
}
