package dev.escrow.examples.game;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.SharedProfile;
import java.util.concurrent.CompletableFuture;

/**
 * A vault that members on any server use at once. It is a shared profile: no server holds it, and
 * each trade locks it for a moment. Thread-safe.
 *
 * <p>A request id comes from the member's client, which sends the same one when it retries.
 */
public final class GuildBank {
  private final Escrow escrow;
  private final SharedProfile<Goods> vault;

  /** The bank of this guild. Making one costs nothing. */
  public GuildBank(Game game, String guild) {
    this.escrow = game.escrow();
    this.vault = game.guilds().existing(guild);
  }

  /**
   * Creates a guild's empty vault, unless it has one. Until then its bank refuses every request.
   */
  public static CompletableFuture<Goods> found(Game game, String guild) {
    return game.guilds().shared(guild).updateAndSave(held -> held);
  }

  /** The id of a request's transaction. Ids are global, so it holds the member's key. */
  public static String idOf(String member, String requestId) {
    return "bank/" + member + "/" + requestId;
  }

  /** Moves goods from the member to the vault, once for each request id. */
  public CompletableFuture<Outcome> deposit(
      String requestId, Participant<Player> member, Goods goods) {
    return escrow
        .atomic(member, vault)
        .id(idOf(member.key(), requestId))
        .memo("deposit")
        .run(
            tx -> {
              if (!tx.get(member).has(goods)) {
                tx.abort("You do not have that to deposit.");
              }
              tx.update(member, player -> player.minus(goods));
              tx.update(vault, held -> held.plus(goods));
            });
  }

  /** Moves goods from the vault to the member, once for each request id. */
  public CompletableFuture<Outcome> withdraw(
      String requestId, Participant<Player> member, Goods goods) {
    return escrow
        .atomic(member, vault)
        .id(idOf(member.key(), requestId))
        .memo("withdrawal")
        .run(
            tx -> {
              if (!tx.get(vault).covers(goods)) {
                tx.abort("The vault does not hold that.");
              }
              tx.update(vault, held -> held.minus(goods));
              tx.update(member, player -> player.plus(goods));
            });
  }
}
