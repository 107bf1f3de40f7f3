package dev.escrow.examples.game;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import java.util.concurrent.CompletableFuture;

/** Sends goods to a player who may be offline or on another server. Call it on any thread. */
public final class Post {
  private Post() {}

  /** The id of a request's transaction. Ids are global, so it holds the sender's key. */
  public static String idOf(String sender, String requestId) {
    return "mail/" + sender + "/" + requestId;
  }

  /**
   * Debits the sender and fills the recipient's inbox in one commit. {@link Player#receive} opens
   * the parcel exactly once, wherever the recipient next is.
   *
   * @param requestId from the sender's client, which sends the same one when it retries
   * @param recipient a name that the sender typed; the outcome is {@code NOT_FOUND} if nobody has
   *     it
   */
  public static CompletableFuture<Outcome> send(
      Game game,
      String requestId,
      Participant<Player> sender,
      String recipient,
      Goods contents,
      String note) {
    Parcel parcel = new Parcel(sender.key(), note, contents);
    return game.escrow()
        .atomic(sender)
        .id(idOf(sender.key(), requestId))
        .memo("mail")
        .run(
            tx -> {
              if (!tx.get(sender).has(contents)) {
                tx.abort("You do not have that to send.");
              }
              tx.update(sender, player -> player.minus(contents));
              tx.send(game.players().existing(recipient), parcel);
            });
  }
}
