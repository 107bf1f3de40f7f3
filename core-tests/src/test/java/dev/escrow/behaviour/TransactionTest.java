package dev.escrow.behaviour;

import static dev.escrow.AbortReason.BODY_FAILED;
import static dev.escrow.AbortReason.DECLINED;
import static dev.escrow.AbortReason.INVALID_DATA;
import static dev.escrow.AbortReason.TOO_LARGE;
import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.PREPARE;
import static dev.escrow.testing.Step.SAVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.Transaction;
import dev.escrow.testing.Call;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a body sees and may do, and what its commit leaves. */
class TransactionTest extends TwoPlayers {
  @Test
  void aCommitIsDurableAndInMemoryWhenItIsAnswered() {
    assertCommits(a.pay(alice, bob));
    a.server().kill();
    assertCoins(70, 130);
  }

  @Test
  void aDeclinedBodyWritesNothing() {
    List<Call> calls = a.storage().record();
    var outcome =
        a.escrow()
            .atomic(alice, bob)
            .run(Game.payment(alice, bob, 5).andThen(tx -> tx.abort("sold")));
    assertThat(assertAborts(outcome, DECLINED).message()).isEqualTo("sold");
    assertThat(calls).isEmpty();
    assertCoins(100, 100);
  }

  @Test
  void aBodyThatCatchesItsOwnAbortStillDeclines() {
    var outcome =
        a.escrow()
            .atomic(alice, bob)
            .run(
                Game.payment(alice, bob, 5)
                    .andThen(tx -> assertThatThrownBy(() -> tx.abort("sold"))));
    assertAborts(outcome, DECLINED);
    assertCoins(100, 100);
  }

  @Test
  void aBodyThatThrowsWritesNothingAndReportsTheCause() {
    List<Call> calls = a.storage().record();
    AssertionError bug = new AssertionError("bug");
    var outcome =
        a.escrow()
            .atomic(alice, bob)
            .run(
                Game.payment(alice, bob, 5)
                    .andThen(
                        tx -> {
                          throw bug;
                        }));
    assertThat(assertAborts(outcome, BODY_FAILED).cause()).containsSame(bug);
    assertThat(calls).isEmpty();
    assertCommits(a.pay(alice, bob));
    assertCoins(70, 130);
  }

  @Test
  void aBodyCannotStartWorkOnEscrow() {
    List<Runnable> attempts =
        List.of(
            () -> alice.save(),
            () -> alice.release(),
            () -> alice.update(p -> p.plus(1)),
            () -> a.players().load("carol"),
            () -> a.players().view("carol"),
            () -> a.shared("bank").updateAndSave(p -> p.plus(1)),
            () -> alice.redeem("r", p -> p.plus(1)),
            () -> a.pay(alice, bob),
            () -> a.escrow().close());
    for (Runnable attempt : attempts) {
      var outcome = a.escrow().atomic(alice, bob).run(tx -> attempt.run());
      assertThat(assertAborts(outcome, BODY_FAILED).cause())
          .containsInstanceOf(IllegalStateException.class);
    }
    assertCoins(100, 100);
  }

  @Test
  void anUpdateFunctionCannotStartWorkOnEscrow() {
    var update =
        alice.update(
            p -> {
              bob.save();
              return p.plus(1);
            });
    assertFails(update, IllegalStateException.class);
    assertCoins(100, 100);
  }

  @Test
  void draftsAreInvisibleUntilTheCommit() {
    var trade = holdAt(a, DECIDE, () -> a.pay(alice, bob));
    assertCoins(100, 100);
    assertThat(alice.state()).isEqualTo(Profile.State.IN_TRANSACTION);
    trade.finish();
    assertCoins(70, 130);
    assertThat(alice.state()).isEqualTo(Profile.State.ACTIVE);
  }

  @Test
  void aBodyReturnsAValueOnlyIfItCommits() {
    Function<Transaction, Long> body =
        tx -> {
          tx.update(alice, p -> p.plus(1));
          return tx.get(alice).coins();
        };
    assertThat(a.escrow().atomic(alice).id("x").call(body).join().value()).contains(101L);
    assertThat(a.escrow().atomic(alice).id("x").call(body).join().value()).isEmpty();
  }

  @Test
  void aProfileThatIsNoParticipantCannotBeSet() {
    var outcome = a.escrow().atomic(alice).run(Game.payment(alice, bob, 5));
    assertThat(assertAborts(outcome, BODY_FAILED).cause())
        .containsInstanceOf(IllegalArgumentException.class);
    assertCoins(100, 100);
  }

  @Test
  void aDraftCannotBeNull() {
    var outcome = a.escrow().atomic(alice).run(tx -> tx.set(alice, null));
    assertThat(assertAborts(outcome, BODY_FAILED).cause())
        .containsInstanceOf(NullPointerException.class);
  }

  @Test
  void aTransactionIsUselessAfterItsBody() {
    Transaction leaked = a.escrow().atomic(alice).call(tx -> tx).join().value().orElseThrow();
    assertThatThrownBy(() -> leaked.set(alice, Player.of(9)))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> leaked.get(alice)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void anInvalidOrOversizedDraftWritesNothingAndNamesItsProfile() {
    Game strict = start("strict", s -> s.validator("no debt", p -> p.coins() >= 0).maxBytes(200));
    Profile<Player> carol = strict.load("carol");
    Profile<Player> dave = strict.load("dave");
    List<Call> calls = strict.storage().record();

    var debt =
        assertAborts(
            strict.escrow().atomic(carol, dave).run(Game.payment(dave, carol, 101)), INVALID_DATA);
    var large =
        assertAborts(
            strict
                .escrow()
                .atomic(carol, dave)
                .run(tx -> tx.update(carol, p -> p.with("x".repeat(200)))),
            TOO_LARGE);

    assertThat(debt.profile()).contains(dave.id());
    assertThat(debt.message()).contains("no debt");
    assertThat(large.profile()).contains(carol.id());
    assertThat(calls).isEmpty();
    assertThat(List.of(carol.get(), dave.get())).containsOnly(Player.NEW);
  }

  @Test
  void profilesOfDifferentStoresMix() {
    ProfileStore<Payment> tills =
        a.escrow().store("tills", Payment.class).template(new Payment(0)).build();
    Profile<Payment> till = tills.load("alice").join();
    assertCommits(
        a.escrow()
            .atomic(alice, till)
            .run(
                tx -> {
                  tx.update(alice, p -> p.plus(-5));
                  tx.set(till, new Payment(5));
                }));
    assertThat(tills.view("alice").join().orElseThrow().value()).isEqualTo(new Payment(5));
    assertCoins(95, 100);
  }

  @Test
  void aHundredProfilesCommitTogether() {
    List<Profile<Player>> all = IntStream.range(0, 100).mapToObj(i -> a.load("p" + i)).toList();
    assertCommits(
        a.escrow().atomic(all).run(tx -> all.forEach(one -> tx.update(one, p -> p.plus(1)))));
    a.server().kill();
    Game b = start("b");
    assertThat(all)
        .allSatisfy(one -> assertThat(b.load(one.key()).get()).isEqualTo(Player.of(101)));
  }

  @Test
  void unsavedUpdatesOfAnUnchangedParticipantBecomeDurableWithTheCommit() {
    bob.update(p -> p.with("key")).join();
    assertCommits(
        a.escrow()
            .atomic(alice, bob)
            .run(tx -> tx.update(alice, p -> p.plus(tx.get(bob).items().size()))));
    a.server().kill();
    assertThat(stored("bob").items()).containsExactly("key");
    assertCoins(101, 100);
  }

  @Test
  void updatesThatRaceATradeRunAfterItInOrder() {
    var trade = holdAt(a, PREPARE, () -> a.pay(alice, bob));
    var doubled = alice.update(p -> p.plus(p.coins()));
    var topped = alice.update(p -> p.plus(1));
    assertThat(doubled).isNotDone();
    assertThat(trade.finish().applied()).isTrue();
    assertThat(doubled.join().coins()).isEqualTo(140);
    assertThat(topped.join().coins()).isEqualTo(141);
    alice.save().join();
    assertCoins(141, 130);
  }

  @Test
  void oneSwordIsSoldOnceToRacingBuyers() {
    alice.update(p -> p.with("sword")).join();
    List<Profile<Player>> buyers = List.of(bob, a.load("carol"), a.load("dave"));
    var sales =
        buyers.stream()
            .map(
                buyer ->
                    a.escrow()
                        .atomic(buyer, alice)
                        .run(
                            tx -> {
                              if (!tx.get(alice).items().contains("sword")) {
                                tx.abort("sold");
                              }
                              tx.update(alice, p -> p.without("sword"));
                              tx.update(buyer, p -> p.with("sword"));
                            }))
            .toList();
    assertThat(sales).filteredOn(sale -> sale.join().applied()).hasSize(1);
    assertThat(buyers).flatMap(buyer -> stored(buyer.key()).items()).containsExactly("sword");
  }

  @Test
  void tradesInOppositeOrdersDoNotDeadlock() {
    var trades =
        IntStream.range(0, 50)
            .mapToObj(i -> i % 2 == 0 ? a.pay(alice, bob) : a.pay(bob, alice))
            .toList();
    trades.forEach(World::assertCommits);
    assertCoins(100, 100);
  }

  @Test
  void aTradeDuringASaveCommits() {
    alice.update(p -> p.plus(1)).join();
    var save = holdAt(a, SAVE, alice::save);
    var trade = a.pay(alice, bob);
    pass(1);
    save.finish();
    assertCommits(trade);
    assertCoins(71, 130);
  }

  @Test
  void aReleaseDuringATradeRunsAfterIt() {
    var trade = holdAt(a, DECIDE, () -> a.pay(alice, bob));
    var release = alice.release();
    pass(1);
    assertThat(release).isNotDone();
    assertThat(trade.finish().applied()).isTrue();
    release.join();
    assertThat(head("alice").fields()).doesNotContainKeys("lock", "pending");
    assertStoredCoins(70, 130);
  }

  @Test
  void cancellingATradeStopsNothing() {
    var trade = holdAt(a, PREPARE, () -> a.pay(alice, bob));
    trade.result().cancel(true);
    trade.hold().lift();
    pass(1);
    assertCoins(70, 130);
  }
}
