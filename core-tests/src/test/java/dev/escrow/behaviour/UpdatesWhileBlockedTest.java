package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.error.ProfileInactiveException;
import dev.escrow.error.UnsavedProfilesException;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Play goes on while a transaction's outcome is unknown, and none of it is lost. */
class UpdatesWhileBlockedTest extends World {
  private final List<Outcome> heard = new ArrayList<>();
  private final Game east =
      startWith("east", server -> server.onTransactionEnded(ended -> heard.add(ended.outcome())));
  private final Injection outage = east.storage().every(Step.DECIDE).inject(Fault.THROTTLE);

  @Test
  void updatesWaitAndThenApplyInOrderOnTheTradesResult() {
    Profile<Player> alice = east.load("alice");
    CompletableFuture<Outcome> trade = east.pay(alice, east.load("bob"));
    List<String> loot = IntStream.range(0, 600).mapToObj(Integer::toString).toList();
    loot.subList(0, 534).forEach(item -> alice.update(player -> player.with(item)));
    Outcome.Pending pending = assertPending(trade);
    loot.subList(534, 600).forEach(item -> alice.update(player -> player.with(item)));
    pass(60);
    assertThat(alice.get()).isEqualTo(Player.NEW);

    outage.lift();

    assertCommits(pending.resolution());
    assertThat(alice.get()).isEqualTo(new Player(70, loot));
  }

  @Test
  void aReleaseWaitsForThemToo() {
    Profile<Player> alice = east.load("alice");
    assertPending(east.pay(alice, east.load("bob")));
    alice.update(player -> player.with("gem"));
    CompletableFuture<Void> released = alice.release();
    pass(20);

    outage.lift();
    released.join();

    assertThat(stored("alice")).isEqualTo(Player.of(70, "gem"));
  }

  @Test
  void closingBeforeTheOutcomeIsKnownFailsThemAndSaysSo() {
    Profile<Player> alice = east.load("alice");
    assertPending(east.pay(alice, east.load("bob")));
    CompletableFuture<Player> update = alice.update(player -> player.with("gem"));

    UnsavedProfilesException report =
        assertFails(east.escrow().closeAsync(), UnsavedProfilesException.class);

    assertThat(report.unsaved()).containsOnlyKeys(alice.id());
    assertFails(update, ProfileInactiveException.class);
  }

  @Test
  void updatesOfASharedProfileWaitAsWell() {
    SharedProfile<Player> guild = east.shared("guild");
    CompletableFuture<Outcome> trade = east.pay(east.shared("alice"), guild);
    guild.updateAndSave(player -> player.with("first"));
    assertPending(trade);
    CompletableFuture<Player> later = guild.updateAndSave(player -> player.with("second"));
    pass(5);

    outage.lift();

    assertThat(later.join()).isEqualTo(Player.of(130, "first", "second"));
  }

  @Test
  void theListenerHearsHowAPendingTradeEnded() {
    Outcome.Pending pending =
        assertPending(east.pay(east.load("alice"), east.load("bob"), "offer"));

    outage.lift();
    pass(5);

    assertThat(heard).containsExactly(pending, new Outcome.Committed("offer"));
  }
}
