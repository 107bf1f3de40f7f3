package dev.escrow.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Escrow;
import dev.escrow.Mailbox;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TransactionSamplesTest {
  record Gift(long coins) {}

  private final TestCluster cluster = TestCluster.withSeed(1);
  private final TestServer server = cluster.start("a");
  private final Escrow escrow = server.escrow();
  private final List<String> told = new ArrayList<>();

  private final ProfileStore<Hero> heroes =
      escrow
          .store("heroes", Hero.class)
          .template(new Hero(100, 1))
          .mail(Gift.class, (hero, gift) -> hero.plus(gift.coins()))
          .build();

  private final Profile<Hero> alice = heroes.load("alice").join();
  private final Profile<Hero> bob = heroes.load("bob").join();

  private CompletableFuture<Outcome> pay(String requestId, long amount) {
    return escrow
        .atomic(alice, bob)
        .id("pay:" + alice.key() + ":" + requestId)
        .memo("a payment")
        .run(
            tx -> {
              if (amount <= 0 || tx.get(alice).coins() < amount) {
                tx.abort("You cannot pay that.");
              }
              tx.update(alice, hero -> hero.plus(-amount));
              tx.update(bob, hero -> hero.plus(amount));
            });
  }

  private void report(Outcome outcome) {
    if (outcome.applied()) { // Committed or Duplicate
      tell("Paid.");
    } else if (outcome instanceof Outcome.Pending pending) {
      tell("Finishing your payment...");
      pending.resolution().thenAccept(this::report);
    } else if (outcome instanceof Outcome.Aborted aborted) {
      tell(aborted.reason() == AbortReason.DECLINED ? aborted.message() : "Please try again.");
    }
  }

  @Test
  void everyOutcomeIsReported() {
    report(pay("1", 30).join());
    report(pay("1", 30).join());
    report(pay("2", 500).join());
    server.storage().every(Step.DECIDE).inject(Fault.LOSE_REPLY);
    report(pay("3", 30).join());
    server.storage().heal();
    cluster.time().advance(Duration.ofSeconds(10));

    assertThat(told)
        .containsExactly(
            "Paid.", "Paid.", "You cannot pay that.", "Finishing your payment...", "Paid.");
    assertThat(bob.get().coins()).isEqualTo(160);
  }

  @Test
  void mailReachesAPlayerWhoIsOffline() {
    heroes.shared("carol").updateAndSave(hero -> hero).join();
    Outcome sent =
        escrow
            .atomic(alice)
            .id("gift-81")
            .run(
                tx -> {
                  tx.update(alice, hero -> hero.plus(-10));
                  tx.send(heroes.existing("carol"), new Gift(10));
                })
            .join();

    assertThat(sent.applied()).isTrue();
    Profile<Hero> carol = heroes.load("carol").join();
    cluster.time().advance(Duration.ofSeconds(1));
    assertThat(carol.get().coins()).isEqualTo(110);
  }

  @Test
  void waitingMailIsTakenAndPassedOn() {
    heroes.send("carol", "gift", new Gift(10)).join();

    Mailbox<Gift> inbox = heroes.inbox("carol", Gift.class);
    escrow
        .atomic(inbox)
        .id("return:carol:week-12")
        .run(
            tx -> {
              for (Gift gift : tx.take(inbox, waiting -> waiting.coins() >= 10)) {
                tx.send(heroes.existing("alice"), gift);
              }
            })
        .join();

    alice.claimMail().join();
    assertThat(alice.get().coins()).isEqualTo(110);
    assertThat(heroes.shared("carol").claimMail().join()).isZero();
  }

  private void tell(String message) {
    told.add(message);
  }
}
