package dev.escrow.examples.lambda;

import dev.escrow.AbortReason;
import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.SharedProfile;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Player;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * Pays coins from one player to another, whether they are offline or on a game server. On Lambda,
 * name {@code PaymentHandler::handleRequest} as the handler, and set {@code TABLE}. Thread-safe.
 */
public final class PaymentHandler {
  private final Game game;

  /** Lambda calls this once for each process, and uses the handler for many requests. */
  public PaymentHandler() {
    this(
        DynamoDbClient.builder().httpClientBuilder(UrlConnectionHttpClient.builder()).build(),
        System.getenv("TABLE"));
  }

  /** It sends no request, so a snapshot of the process may be taken afterwards. */
  public PaymentHandler(DynamoDbClient client, String table) {
    Escrow escrow = Escrow.on(DynamoDbStorage.create(client, table)).stateless().build();
    this.game = Game.on(escrow);
  }

  /**
   * Answers with a {@code status} of {@code paid}, {@code refused} or {@code retry}.
   *
   * @param event has {@code player}, which your gateway must set from the caller's credentials, and
   *     the client's {@code to}, {@code coins} and {@code request}, a UUID that a retry repeats
   */
  public Map<String, String> handleRequest(Map<String, String> event) {
    CompletableFuture<Outcome> payment;
    try {
      payment =
          pay(
              UUID.fromString(field(event, "request")),
              field(event, "player"),
              field(event, "to"),
              Goods.of(Long.parseLong(field(event, "coins"))));
    } catch (IllegalArgumentException malformed) {
      return refused("A payment needs a request id, two players and a number of coins.");
    }
    // The process may be frozen as soon as this method returns, so it waits for the outcome.
    return answer(payment.join());
  }

  private CompletableFuture<Outcome> pay(UUID request, String from, String to, Goods amount) {
    SharedProfile<Player> payer = game.players().existing(from);
    SharedProfile<Player> payee = game.players().existing(to);
    return game.escrow()
        .atomic(payer, payee)
        .id("pay/" + from + "/" + request)
        .run(
            tx -> {
              // This body may run more than once, so it changes nothing but its drafts.
              if (!tx.get(payer).has(amount)) {
                tx.abort("Not enough coins.");
              }
              tx.update(payer, player -> player.minus(amount));
              tx.update(payee, player -> player.plus(amount));
            });
  }

  private static Map<String, String> answer(Outcome outcome) {
    if (outcome.applied()) {
      return Map.of("status", "paid");
    }
    if (outcome instanceof Outcome.Aborted aborted && !isTemporary(aborted.reason())) {
      return refused(
          switch (aborted.reason()) {
            case DECLINED -> aborted.message();
            case NOT_FOUND -> "There is no such player.";
            default -> "That payment cannot be made.";
          });
    }
    // A pending payment may have committed. The same request, sent again, finds out.
    return Map.of("status", "retry");
  }

  private static boolean isTemporary(AbortReason reason) {
    return switch (reason) {
      case BUSY, PROFILE_LOCKED, PROFILE_INACTIVE, LOCK_LOST, STORAGE_FAILED -> true;
      default -> false;
    };
  }

  private static Map<String, String> refused(String message) {
    return Map.of("status", "refused", "message", message);
  }

  private static String field(Map<String, String> event, String name) {
    String value = event.get(name);
    if (value == null) {
      throw new IllegalArgumentException(name + " is missing");
    }
    return value;
  }
}
