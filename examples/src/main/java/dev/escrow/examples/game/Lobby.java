package dev.escrow.examples.game;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.escrow.EndReason;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * The players who are on this server. A server switch needs no code of its own: the player joins
 * the new server, and Escrow has the old one save and let go, or takes over if it is dead.
 * Thread-safe.
 */
public final class Lobby {
  private final ProfileStore<Player> players;
  private final BiConsumer<Profile<Player>, EndReason> disconnect;
  private final Map<String, Profile<Player>> sessions = new ConcurrentHashMap<>();

  /**
   * {@code disconnect} hears that a session has ended, and should drop the connection that uses
   * that session. The same player may already have a newer one.
   */
  public Lobby(Game game, BiConsumer<Profile<Player>, EndReason> disconnect) {
    this.players = game.players();
    this.disconnect = disconnect;
  }

  /** The player's session here. Unless there is one, this loads it, and ends any other. */
  public CompletableFuture<Profile<Player>> join(String name) {
    Profile<Player> session = sessions.get(name);
    return session != null && isLive(session)
        ? completedFuture(session)
        : players.load(name).thenApply(this::admit);
  }

  /** Saves the player, and frees the profile for any server. */
  public CompletableFuture<Void> leave(String name) {
    Profile<Player> session = sessions.get(name);
    return session == null ? completedFuture(null) : session.release();
  }

  /** The sessions on this server now. */
  public List<Profile<Player>> online() {
    return sessions.values().stream().filter(Lobby::isLive).toList();
  }

  private Profile<Player> admit(Profile<Player> session) {
    // Of two joins at once the later ends the earlier, though either may get here first.
    sessions.merge(session.key(), session, (known, fresh) -> isLive(known) ? known : fresh);
    session
        .ended()
        .thenAccept(
            reason -> {
              sessions.remove(session.key(), session);
              disconnect.accept(session, reason);
            });
    return session;
  }

  private static boolean isLive(Profile<Player> session) {
    return session.state() != Profile.State.ENDED;
  }
}
