package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.MailRefusal;
import dev.escrow.Mailbox;
import dev.escrow.Profile;
import dev.escrow.StoreBuilder;
import dev.escrow.error.InvalidDataException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Mail arrives within seconds of whatever held it up. */
class PromptMailTest extends World {
  private final List<MailRefusal> refusals = new ArrayList<>();

  private void withSmallPurse(StoreBuilder<Player> store) {
    Game.acceptPayments(
        store.validator("fits", player -> player.coins() <= 110).onMailRefused(refusals::add));
  }

  @Test
  void recoveringASenderThatDiedAfterTheDecisionTellsTheRecipient() {
    Profile<Player> bob = start("west").load("bob");
    Game east = start("east");
    east.storage().next(Step.DECIDE).inject(Fault.CRASH_AFTER);
    east.mail(east.load("alice"), "bob", "gift");
    time.await(east.server().killed());

    start("north").load("alice");
    pass(3);

    assertThat(bob.get().coins()).isEqualTo(130);
  }

  @Test
  void retryingAWebhookThatDiedAfterTheDecisionTellsTheRecipient() {
    Profile<Player> bob = start("west").load("bob");
    Game east = start("east");
    east.storage().next(Step.DECIDE).inject(Fault.CRASH_AFTER);
    east.players().send("bob", "gift", new Payment(30));
    time.await(east.server().killed());

    assertDuplicate(start("north").players().send("bob", "gift", new Payment(30)));
    pass(3);

    assertThat(bob.get().coins()).isEqualTo(130);
  }

  @Test
  void aRefusedMessageIsAnEventAndArrivesOnceThereIsRoom() {
    Game west = start("west", this::withSmallPurse);
    Profile<Player> bob = west.load("bob");
    assertCommits(west.players().send("bob", "gift", new Payment(30)));
    pass(10);
    assertThat(refusals)
        .singleElement()
        .satisfies(
            refusal -> {
              assertThat(refusal.recipient()).isEqualTo(bob.id());
              assertThat(refusal.json()).isEqualTo("{\"coins\":30}");
              assertThat(refusal.cause()).isInstanceOf(InvalidDataException.class);
            });

    bob.update(player -> player.plus(-50));
    pass(2);

    assertThat(bob.get().coins()).isEqualTo(80);
    assertThat(refusals).hasSize(1);
  }

  @Test
  void refusedMailThatATransactionTakesIsLookedForNoMore() {
    Game b = start("b", this::withSmallPurse);
    Profile<Player> carol = b.load("carol");
    assertCommits(b.players().send("carol", "gift", new Payment(30)));
    pass(2);
    Mailbox<Payment> inbox = b.players().inbox("carol", Payment.class);
    assertCommits(
        b.escrow().atomic(inbox).run(tx -> assertThat(tx.take(inbox, any -> true)).hasSize(1)));
    List<Call> calls = b.storage().record();

    for (int i = 0; i < 10; i++) {
      carol.update(p -> p.plus(-9));
      pass(2);
    }

    assertThat(calls).filteredOn(call -> call.isInbox() && !call.isWrite()).hasSizeLessThan(3);
  }

  @Test
  void waitingForRoomCostsNoWriteToTheInbox() {
    Game west = start("west", this::withSmallPurse);
    Profile<Player> bob = west.load("bob");
    assertCommits(west.players().send("bob", "gift", new Payment(30)));
    pass(10);
    List<Call> calls = west.storage().record();

    for (int second = 0; second < 600; second++) {
      long change = second % 2 == 0 ? 1 : -1;
      bob.update(player -> player.plus(change));
      pass(1);
    }

    assertThat(calls).filteredOn(Call::isInbox).extracting(Call::step).containsOnly(Step.READ);
    assertThat(refusals).hasSize(1);
  }
}
