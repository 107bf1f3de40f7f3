package dev.escrow.examples.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Profile;
import dev.escrow.dynamodb.DynamoDbStorage;
import dev.escrow.examples.LocalClient;
import dev.escrow.examples.audit.World;
import dev.escrow.examples.game.Game;
import dev.escrow.examples.game.Goods;
import dev.escrow.examples.game.Player;
import dev.escrow.testing.dynamodb.LocalDynamoDb;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

@Timeout(120)
class PaymentHandlerIT {
  @Test
  void aHandlerPaysAnOnlinePlayerOnceAndRefusesBadRequests() {
    try (LocalDynamoDb server = LocalDynamoDb.dynalite();
        DynamoDbClient client = LocalClient.of(server)) {
      DynamoDbStorage storage = DynamoDbStorage.create(client, "game");
      storage.createTable().join();
      try (Escrow escrow = Escrow.on(storage).build()) {
        Game game = Game.on(escrow);
        new World(Map.of("alice", Goods.of(100), "bob", Goods.of(100))).populate(game);
        Profile<Player> bob = game.players().load("bob").join();
        PaymentHandler handler = new PaymentHandler(client, "game");
        Map<String, String> payment = payment("bob", "30");

        assertThat(handler.handleRequest(payment)).containsEntry("status", "paid");
        assertThat(new PaymentHandler(client, "game").handleRequest(payment))
            .containsEntry("status", "paid");
        assertThat(handler.handleRequest(payment("bbo", "1")))
            .containsEntry("message", "There is no such player.");
        for (Map<String, String> bad :
            List.of(
                payment("bob", "71"),
                payment("bob", "-1"),
                payment("bob", "many"),
                payment("alice", "1"),
                payment("", "1"),
                Map.<String, String>of())) {
          assertThat(handler.handleRequest(bad)).as("%s", bad).containsEntry("status", "refused");
        }

        assertThat(bob.update(player -> player).join().goods()).isEqualTo(Goods.of(130));
        assertThat(game.players().view("alice").join().orElseThrow().value().goods())
            .isEqualTo(Goods.of(70));
      }
    }
  }

  private static Map<String, String> payment(String to, String coins) {
    return Map.of(
        "request", UUID.randomUUID().toString(), "player", "alice", "to", to, "coins", coins);
  }
}
