package dev.escrow.dynamodb;

import dev.escrow.Escrow;
import dev.escrow.ProfileStore;
import java.util.List;
import java.util.stream.Stream;

record Player(long coins, List<String> items) {
  static ProfileStore<Player> storeOn(Escrow escrow) {
    return escrow.store("players", Player.class).template(new Player(100, List.of())).build();
  }

  Player plus(long more) {
    return new Player(coins + more, items);
  }

  Player with(String item) {
    return new Player(coins, Stream.concat(items.stream(), Stream.of(item)).toList());
  }

  Player without(String item) {
    return new Player(coins, items.stream().filter(held -> !held.equals(item)).toList());
  }
}
