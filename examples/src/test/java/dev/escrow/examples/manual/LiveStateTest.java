package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.examples.manual.LiveHeroes.Avatar;
import dev.escrow.testing.TestCluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LiveStateTest {
  enum Route {
    LOCAL_TRADE,
    MAIL,
    REMOTE_TRANSACTION
  }

  private final TestCluster cluster = TestCluster.withSeed(1);
  private final Escrow here = cluster.start("here").escrow();
  private final Escrow there = cluster.start("there").escrow();

  @ParameterizedTest
  @EnumSource
  void savingAtAnyMomentOfAPaymentKeepsBothItAndTheLiveState(Route route) {
    LiveHeroes game = new LiveHeroes(here);
    ProfileStore<Hero> remote = new LiveHeroes(there).store();
    Avatar alice = cluster.time().await(game.join("alice"));
    Participant<Hero> bob =
        route == Route.LOCAL_TRADE ? game.store().load("bob").join() : remote.load("bob").join();
    int payments = 50;

    for (int round = 0; round < payments; round++) {
      CompletableFuture<Outcome> payment =
          switch (route) {
            case LOCAL_TRADE -> pay(here, bob, alice.profile, 1);
            case REMOTE_TRANSACTION -> pay(there, bob, remote.existing("alice"), 1);
            case MAIL ->
                there
                    .atomic(bob)
                    .run(
                        tx -> {
                          tx.update(bob, hero -> hero.plus(-1));
                          tx.send(remote, "alice", 1L);
                        });
          };
      // The game plays and saves all through the payment and the delivery of its mail.
      long expected = alice.profile.get().coins() + 1;
      for (int tick = 0; !payment.isDone() || alice.coinsShown != expected; tick++) {
        assertThat(tick).as("ticks until the payment shows").isLessThan(5_000);
        alice.level++;
        alice.profile.save();
        cluster.time().advance(Duration.ofMillis(5 + round));
      }
      assertThat(payment.join()).isInstanceOf(Outcome.Committed.class);
    }
    alice.pickUp(7);
    here.close();
    there.close();

    ProfileStore<Hero> stored = new LiveHeroes(cluster.start("reader").escrow()).store();
    assertThat(stored.load("alice").join().get())
        .isEqualTo(new Hero(100 + payments + 7, alice.level));
    assertThat(stored.load("bob").join().get().coins()).isEqualTo(100 - payments);
  }

  @Test
  void writingACopyBackUndoesHalfATradeEvenIfOnChangedRefreshesIt() {
    Map<Profile<Hero>, Hero> copies = new HashMap<>();
    ProfileStore<Hero> heroes =
        here.store("heroes", Hero.class)
            .template(new Hero(100, 1))
            .onChanged(copies::put)
            .onBeforeSave(
                profile -> {
                  Hero copy = copies.get(profile);
                  profile.update(hero -> copy); // WRONG: this discards what a trade did to hero.
                })
            .build();
    Profile<Hero> alice = heroes.load("alice").join();
    Profile<Hero> bob = heroes.load("bob").join();
    copies.putAll(Map.of(alice, alice.get(), bob, bob.get()));

    CompletableFuture<Outcome> payment = pay(here, alice, bob, 30);
    cluster.time().runUntil(() -> alice.state() == Profile.State.IN_TRANSACTION);
    alice.save().join();

    assertThat(payment.join()).isInstanceOf(Outcome.Committed.class);
    assertThat(heroes.view("alice").join().orElseThrow().value().coins()).isEqualTo(100);
    assertThat(heroes.view("bob").join().orElseThrow().value().coins()).isEqualTo(130);
  }

  private static CompletableFuture<Outcome> pay(
      Escrow escrow, Participant<Hero> from, Participant<Hero> to, long coins) {
    return escrow
        .atomic(from, to)
        .run(
            tx -> {
              tx.update(from, hero -> hero.plus(-coins));
              tx.update(to, hero -> hero.plus(coins));
            });
  }
}
