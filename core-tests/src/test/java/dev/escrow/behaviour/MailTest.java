package dev.escrow.behaviour;

import static dev.escrow.AbortReason.DECLINED;
import static dev.escrow.AbortReason.ID_IN_USE;
import static dev.escrow.AbortReason.INBOX_FULL;
import static dev.escrow.AbortReason.STORAGE_FAILED;
import static dev.escrow.testing.Step.PREPARE;
import static dev.escrow.testing.Step.REQUEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.Transaction;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Paying a player who is somewhere else. */
class MailTest extends TwoPlayers {
  private final Game b = start("b");

  private Player afterClaiming(Game game, String key) {
    Profile<Player> profile = game.load(key);
    pass(2);
    profile.release().join();
    return profile.get();
  }

  @Test
  void anOfflineOrBrandNewPlayerIsPaidOnce() {
    given("carol", Player.of(1));
    assertCommits(a.mail(alice, "carol", "sale-1"));
    assertCommits(a.mail(alice, "newcomer", "sale-2"));
    assertDuplicate(a.mail(alice, "carol", "sale-1"));
    for (Game game : List.of(b, a)) {
      assertThat(afterClaiming(game, "carol")).isEqualTo(Player.of(31));
      assertThat(afterClaiming(game, "newcomer")).isEqualTo(Player.of(130));
    }
    assertCoins(40, 100);
  }

  @Test
  void anOnlinePlayerIsPaidWithinASecondAndAHalf() {
    Profile<Player> carol = b.load("carol");
    pass(1);
    assertCommits(a.mail(alice, "carol", "sale-1"));
    assertCommits(a.mail(alice, "bob", "sale-2"));
    time.advance(Duration.ofMillis(1_500));
    assertThat(carol.get()).isEqualTo(Player.of(130));
    assertCoins(40, 130);
  }

  @Test
  void mailThatRacesALoadIsDelivered() {
    for (int millis = 0; millis < 80; millis += 4) {
      String key = "p" + millis;
      a.mail(alice, key, key);
      time.advance(Duration.ofMillis(millis));
      Profile<Player> recipient = b.load(key);
      pass(2);
      assertThat(recipient.get()).as(key).isEqualTo(Player.of(130));
    }
  }

  @Test
  void anAbortedSenderSendsNothing() {
    assertAborts(
        a.escrow()
            .atomic(alice)
            .run(
                tx -> {
                  tx.send(a.players(), "carol", new Payment(5));
                  tx.abort("no");
                }),
        DECLINED);
    a.storage().next(PREPARE).of("alice").inject(Fault.DENY);
    assertAborts(a.mail(alice, "carol", "sale"), STORAGE_FAILED);
    assertThat(afterClaiming(b, "carol")).isEqualTo(Player.NEW);
  }

  @Test
  void aProcessWithNoProfileSendsOncePerId() {
    assertCommits(b.players().send("alice", "order", new Payment(5)));
    assertDuplicate(b.players().send("alice", "order", new Payment(5)));
    assertAborts(b.players().send("bob", "order", new Payment(5)), ID_IN_USE);
    b.escrow().close();
    pass(2);
    assertCoins(105, 100);
  }

  @Test
  void aLoadDoesNotWaitForTheInbox() {
    assertCommits(a.mail(alice, "carol", "sale"));
    Injection slow = b.storage().every().where(Call::isInbox).inject(Fault.HOLD);
    Profile<Player> carol = b.load("carol");
    assertThat(carol.get()).isEqualTo(Player.NEW);
    slow.lift();
    pass(2);
    assertThat(carol.get()).isEqualTo(Player.of(130));
  }

  @Test
  void aMessageWhoseHandlerFailsStaysAndHoldsUpNoOther() {
    for (long coins : List.of(1L, 13L, 500L, 2L)) {
      assertCommits(a.players().send("carol", "order-" + coins, new Payment(coins)));
    }
    Game picky =
        start(
            "picky",
            s ->
                s.validator("cap", p -> p.coins() < 500)
                    .mail(
                        Payment.class,
                        (p, payment) -> {
                          if (payment.coins() == 13) {
                            throw new IllegalStateException("unlucky");
                          }
                          return p.plus(payment.coins());
                        }));
    assertThat(afterClaiming(picky, "carol").coins()).isEqualTo(103);
    assertThat(afterClaiming(b, "carol").coins()).isEqualTo(616);
  }

  @Test
  void aClaimThatFailsIsTriedAgainWithinTheSession() {
    assertCommits(a.mail(alice, "carol", "sale"));
    Injection outage = b.storage().every().where(Call::isInbox).inject(Fault.THROTTLE);
    Profile<Player> carol = b.load("carol");
    pass(20);
    outage.lift();
    pass(120);
    assertThat(carol.get()).isEqualTo(Player.of(130));
  }

  @Test
  void aLostNudgeOnlyDelaysDelivery() {
    b.load("carol");
    pass(1);
    a.storage().next(REQUEST).inject(Fault.CRASH_BEFORE);
    a.mail(alice, "carol", "sale");
    time.await(a.server().killed());
    Profile<Player> carol = b.load("carol");
    pass(10);
    assertThat(carol.get()).isEqualTo(Player.of(130));
  }

  @Test
  void aFullInboxRefusesTheSenderAndLosesNothing() {
    Consumer<Transaction> burst =
        tx -> {
          tx.update(alice, p -> p.plus(-250));
          IntStream.range(0, 250).forEach(i -> tx.send(a.players(), "carol", new Payment(1)));
        };
    int sent = 0;
    CompletableFuture<Outcome> last = a.escrow().atomic(alice).run(burst);
    for (; last.join().applied() && sent < 100_000; sent += 250) {
      last = a.escrow().atomic(alice).run(burst);
    }
    assertAborts(last, INBOX_FULL);
    assertThat(sent).isPositive();
    assertCoins(100 - sent, 100);
    assertThat(afterClaiming(b, "carol").coins()).isEqualTo(100 + sent);
    assertCommits(a.escrow().atomic(alice).run(burst));
  }

  @Test
  void aMessageOfTheWrongTypeIsRefused() {
    var outcome = a.escrow().atomic(alice).run(tx -> tx.send(a.players(), "carol", "thirty coins"));
    assertThat(outcome.join()).isInstanceOf(Outcome.Aborted.class);
    assertThat(cluster.table().items()).noneMatch(i -> i.key().partition().endsWith("#carol"));
  }

  @Test
  void playersWhoMailEachOtherAcrossServersAreAllPaid() {
    Profile<Player> carol = b.load("carol");
    List<CompletableFuture<Outcome>> sent = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      sent.add(a.mail(alice, "carol", "a" + i));
      sent.add(b.mail(carol, "alice", "c" + i));
      time.advance(Duration.ofMillis(100));
    }
    sent.forEach(World::assertCommits);
    pass(3);
    assertThat(List.of(alice.get(), carol.get())).containsOnly(Player.NEW);
  }
}
