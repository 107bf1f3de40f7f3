package dev.escrow.examples.manual;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.dynamodb.DynamoDbStorage;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

public class QuickStart {
  public static void main(String[] args) {
    try (var client = DynamoDbAsyncClient.create()) {
      var storage = DynamoDbStorage.create(client, "game");
      storage.createTable().join();
      try (Escrow escrow = Escrow.on(storage).build()) {
        ProfileStore<Player> players =
            escrow.store("players", Player.class).template(new Player(100, List.of())).build();
        Profile<Player> seller = players.load("alice").join(); // locked to this server
        Profile<Player> buyer = players.load("bob").join();
        seller.update(p -> p.with("sword")).join(); // in memory, and autosaved

        var sale = escrow.atomic(seller, buyer).id("offer-17"); // an id commits once
        Outcome outcome =
            sale.run(
                    tx -> {
                      if (!tx.get(seller).items().contains("sword")) tx.abort("sold");
                      if (tx.get(buyer).coins() < 30) tx.abort("too poor");
                      tx.update(seller, p -> p.without("sword").plus(30));
                      tx.update(buyer, p -> p.with("sword").plus(-30));
                    })
                .join();
        System.out.println(outcome + " " + buyer.get());
      } // saves and unlocks
    }
  }

  record Player(long coins, List<String> items) {
    Player plus(long amount) {
      return new Player(coins + amount, items);
    }

    Player with(String item) {
      var next = new ArrayList<>(items);
      next.add(item);
      return new Player(coins, next);
    }

    Player without(String item) {
      var next = new ArrayList<>(items);
      next.remove(item);
      return new Player(coins, next);
    }
  }
}
