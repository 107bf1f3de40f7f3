package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.EscrowBuilder;
import dev.escrow.Mailbox;
import dev.escrow.Outcome;
import dev.escrow.SharedProfile;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction may rely on what it finds in an inbox, although it reads that with no lock. */
class InboxReadTest extends World {
  private final Game east = start("east");

  private static Mailbox<Payment> inboxOf(Game game, String key) {
    return game.players().inbox(key, Payment.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoTransactionsCannotBothFindItEmptyAndSend(boolean byTaking) {
    List<CompletableFuture<Outcome>> runs = new ArrayList<>();
    for (Game game : List.of(east, start("west"))) {
      game.storage().latency(Duration.ofMillis(5));
      Mailbox<Payment> inbox = inboxOf(game, "carol");
      runs.add(
          game.escrow()
              .atomic(inbox)
              .run(
                  tx -> {
                    if (!(byTaking ? tx.take(inbox, any -> true) : tx.get(inbox)).isEmpty()) {
                      tx.abort("one is waiting");
                    }
                    tx.send(game.players(), "carol", new Payment(30));
                  }));
    }

    assertThat(runs).filteredOn(run -> run.join().applied()).hasSize(1);
  }

  @Test
  void aHandlerDoesNotDeclineOnHalfOfAClaim() {
    given("alice", Player.of(0));
    assertCommits(east.players().send("alice", "gift", new Payment(30)));
    pass(2);
    Game handler = startWith("handler", EscrowBuilder::stateless);
    SharedProfile<Player> alice = handler.existing("alice");
    Mailbox<Payment> inbox = inboxOf(handler, "alice");
    Injection slow = handler.storage().next(Step.READ).skip(1).inject(Fault.HOLD);
    CompletableFuture<Outcome> purchase =
        handler
            .escrow()
            .atomic(alice, inbox)
            .run(
                tx -> {
                  if (tx.get(alice).coins() == 0 && tx.get(inbox).isEmpty()) {
                    tx.abort("no coins anywhere");
                  }
                });
    time.await(slow.firstHit());
    assertThat(east.existing("alice").claimMail().join()).isOne();
    slow.lift();

    assertCommits(purchase);
  }

  @Test
  void aBodyDoesNotDeclineOnAMessageThatMovedBetweenItsReads() {
    assertCommits(east.players().send("bob", "gift", new Payment(30)));
    pass(2);
    Game west = start("west");
    List<Mailbox<Payment>> both = List.of(inboxOf(west, "alice"), inboxOf(west, "bob"));
    Injection slow = west.storage().next(Step.READ).of("bob").inject(Fault.HOLD);
    CompletableFuture<Outcome> search =
        west.escrow()
            .atomic(both)
            .run(
                tx -> {
                  if (both.stream().allMatch(inbox -> tx.get(inbox).isEmpty())) {
                    tx.abort("the gift is nowhere");
                  }
                });
    time.await(slow.firstHit());
    Mailbox<Payment> bobs = inboxOf(east, "bob");
    assertCommits(
        east.escrow()
            .atomic(bobs)
            .run(
                tx ->
                    tx.take(bobs, any -> true)
                        .forEach(it -> tx.send(east.players(), "alice", it))));
    slow.lift();

    assertAborts(search, AbortReason.BUSY);
  }
}
