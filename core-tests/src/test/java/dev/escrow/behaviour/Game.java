package dev.escrow.behaviour;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.ProfileView;
import dev.escrow.SharedProfile;
import dev.escrow.StoreBuilder;
import dev.escrow.Transaction;
import dev.escrow.testing.FaultyStorage;
import dev.escrow.testing.TestServer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A server with a store of players. */
record Game(TestServer server, ProfileStore<Player> players) {
  static Game on(TestServer server, Consumer<StoreBuilder<Player>> settings) {
    StoreBuilder<Player> store =
        server.escrow().store("players", Player.class).template(Player.NEW);
    settings.accept(store);
    return new Game(server, store.build());
  }

  static void acceptPayments(StoreBuilder<Player> store) {
    store.mail(Payment.class, (player, payment) -> player.plus(payment.coins()));
  }

  static Consumer<Transaction> payment(Participant<Player> from, Participant<Player> to, long sum) {
    return tx -> {
      tx.update(from, p -> p.plus(-sum));
      tx.update(to, p -> p.plus(sum));
    };
  }

  Escrow escrow() {
    return server.escrow();
  }

  FaultyStorage storage() {
    return server.storage();
  }

  Profile<Player> load(String key) {
    return players.load(key).join();
  }

  SharedProfile<Player> shared(String key) {
    return players.shared(key);
  }

  SharedProfile<Player> existing(String key) {
    return players.existing(key);
  }

  Optional<Player> view(String key) {
    return players.view(key).join().map(ProfileView::value);
  }

  /** Moves 30 coins. */
  CompletableFuture<Outcome> pay(Participant<Player> from, Participant<Player> to) {
    return escrow().atomic(from, to).run(payment(from, to, 30));
  }

  /** Moves 30 coins under an id. */
  CompletableFuture<Outcome> pay(Participant<Player> from, Participant<Player> to, String id) {
    return escrow().atomic(from, to).id(id).run(payment(from, to, 30));
  }

  /** Reads Alice and Bob and changes only the winner, so two claims invite write skew. */
  CompletableFuture<Outcome> claimThePrize(String winner) {
    List<SharedProfile<Player>> both = List.of(shared("alice"), shared("bob"));
    return escrow()
        .atomic(both)
        .run(
            tx -> {
              if (both.stream().anyMatch(each -> tx.get(each).items().contains("prize"))) {
                tx.abort("taken");
              }
              tx.update(shared(winner), player -> player.with("prize"));
            });
  }

  /** Mails 30 coins under an id. */
  CompletableFuture<Outcome> mail(Participant<Player> from, String to, String id) {
    return escrow()
        .atomic(from)
        .id(id)
        .run(
            tx -> {
              tx.update(from, p -> p.plus(-30));
              tx.send(players, to, new Payment(30));
            });
  }
}
