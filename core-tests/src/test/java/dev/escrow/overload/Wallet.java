package dev.escrow.overload;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import java.util.concurrent.CompletableFuture;

/** A profile whose changes are unguarded, so that anything applied twice shows. */
record Wallet(long coins) {
  static StoreBuilder<Wallet> storeOn(Escrow escrow) {
    return escrow.store("wallets", Wallet.class).template(new Wallet(100));
  }

  static CompletableFuture<Outcome> pay(Escrow escrow, Profile<Wallet> from, Profile<Wallet> to) {
    return escrow
        .atomic(from, to)
        .run(
            tx -> {
              tx.update(from, wallet -> wallet.plus(-30));
              tx.update(to, wallet -> wallet.plus(30));
            });
  }

  /** What is durable of a profile's coins. */
  static long stored(ProfileStore<Wallet> store, String key) {
    return store.view(key).join().map(view -> view.value().coins()).orElse(100L);
  }

  Wallet plus(long amount) {
    return new Wallet(coins + amount);
  }
}
