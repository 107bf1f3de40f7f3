package dev.escrow.examples.game;

import dev.escrow.Escrow;
import dev.escrow.ProfileStore;
import java.time.Duration;

/** One game server's stores. Thread-safe. */
public record Game(
    Escrow escrow,
    ProfileStore<Player> players,
    ProfileStore<Goods> guilds,
    ProfileStore<Auctions.House> auctions) {

  /** Declares the stores. Call it once for each server. */
  public static Game on(Escrow escrow) {
    return new Game(
        escrow,
        escrow
            .store("players", Player.class)
            .template(Player.NEW)
            .mail(Parcel.class, Player::receive)
            .allowRemoteTransactions()
            .keepHistory(Duration.ofDays(14))
            .build(),
        escrow.store("guilds", Goods.class).template(Goods.NONE).build(),
        escrow.store("auctions", Auctions.House.class).template(Auctions.House.EMPTY).build());
  }
}
