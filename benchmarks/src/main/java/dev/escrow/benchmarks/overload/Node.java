package dev.escrow.benchmarks.overload;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.SharedProfile;
import dev.escrow.benchmarks.rig.Many;
import dev.escrow.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A game server with default settings. Every payment that it makes goes into the books. */
record Node(TestServer server, ProfileStore<Purse> purses, Books books) {
  /** Arrivals come in waves, since a load gives up after its wait limit. */
  private static final int WAVE = 500;

  static Node on(TestServer server, Books books) {
    ProfileStore<Purse> purses =
        server
            .escrow()
            .store("purses", Purse.class)
            .template(Purse.NEW)
            .mail(Purse.Coin.class, (purse, coin) -> purse.plus(coin.worth()))
            .build();
    return new Node(server, purses, books);
  }

  /** Loads this many players that no other server has. */
  List<Profile<Purse>> admit(int count) {
    List<Profile<Purse>> players = new ArrayList<>();
    while (players.size() < count) {
      int first = players.size();
      players.addAll(
          Many.atOnce(
              Math.min(WAVE, count - first),
              i -> load(server.escrow().serverId() + "/" + (first + i))));
    }
    return players;
  }

  /** As {@link #admit}, and gives each player progress that is not saved. */
  List<Profile<Purse>> admitAndPlay(int count) {
    List<Profile<Purse>> players = admit(count);
    Many.atOnce(count, i -> players.get(i).update(Purse::played));
    return players;
  }

  CompletableFuture<Profile<Purse>> load(String key) {
    books.open(key);
    return purses.load(key);
  }

  /** The shared profile that scenarios contend for. */
  SharedProfile<Purse> bank() {
    return purses.shared("bank");
  }

  CompletableFuture<Outcome> deposit(Profile<Purse> player) {
    return pay(player, List.of(bank()));
  }

  /** Pays each payee one coin, in one transaction. */
  CompletableFuture<Outcome> pay(Profile<Purse> payer, List<? extends Participant<Purse>> payees) {
    List<Participant<Purse>> everyone = new ArrayList<>(payees);
    everyone.add(payer);
    CompletableFuture<Outcome> payment =
        server
            .escrow()
            .atomic(everyone)
            .run(
                tx -> {
                  tx.update(payer, purse -> purse.plus(-payees.size()));
                  payees.forEach(payee -> tx.update(payee, purse -> purse.plus(1)));
                });
    return books.enter(payer.key(), payees.stream().map(Participant::key).toList(), payment);
  }

  /** Mails each recipient one coin, in one transaction. */
  CompletableFuture<Outcome> mail(Profile<Purse> sender, List<String> recipients) {
    CompletableFuture<Outcome> payment =
        server
            .escrow()
            .atomic(sender)
            .run(
                tx -> {
                  tx.update(sender, purse -> purse.plus(-recipients.size()));
                  recipients.forEach(key -> tx.send(purses, key, new Purse.Coin(1)));
                });
    return books.enter(sender.key(), recipients, payment);
  }
}
