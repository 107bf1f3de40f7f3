package dev.escrow.behaviour;

import static dev.escrow.AbortReason.POLICY_RESTRICTED;
import static dev.escrow.AbortReason.SAME_PROFILE;
import static dev.escrow.AbortReason.STORAGE_FAILED;
import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.PREPARE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Metrics;
import dev.escrow.Outcome;
import dev.escrow.Policy;
import dev.escrow.Profile;
import dev.escrow.TransactionEnded;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** What listeners hear. */
class EventsTest extends World {
  private final List<String> heard = new ArrayList<>();

  @Test
  void aSessionsEventsArriveInOrder() {
    Game a =
        start(
            "a",
            s ->
                s.onChanged((p, value) -> heard.add("changed " + value.coins()))
                    .onBeforeSave(p -> heard.add("before save"))
                    .onClosing((p, why) -> heard.add("closing " + why))
                    .onSessionEnded((p, why) -> heard.add("ended " + why)));
    Profile<Player> alice = a.load("alice");
    alice.update(p -> p.plus(1));
    alice.save().join();
    assertCommits(a.pay(alice, a.shared("bank")));
    start("b").load("alice");
    pass(1);
    assertThat(heard)
        .containsExactly(
            "changed 101",
            "before save",
            "changed 71",
            "closing HANDED_OFF",
            "before save",
            "ended HANDED_OFF");
  }

  @Test
  void anAbortedTradeChangesNothingForListeners() {
    Game a = start("a", s -> s.onChanged((p, value) -> heard.add(value.toString())));
    a.storage().next(PREPARE).of("bob").inject(Fault.DENY);
    assertAborts(a.pay(a.load("alice"), a.load("bob")), STORAGE_FAILED);
    pass(1);
    assertThat(heard).isEmpty();
  }

  @Test
  void liveStateCopiedInBeforeASaveIsInThatSave() {
    AtomicLong live = new AtomicLong(1);
    Profile<Player> alice =
        start("a", s -> s.onBeforeSave(p -> p.update(v -> Player.of(live.get())))).load("alice");
    alice.save().join();
    assertThat(stored("alice").coins()).isEqualTo(1);
    live.set(2);
    pass(31);
    assertThat(stored("alice").coins()).isEqualTo(2);
    live.set(3);
    alice.release().join();
    assertThat(stored("alice").coins()).isEqualTo(3);
  }

  @Test
  void aClosingListenersUpdateIsSaved() {
    Game a = start("a", s -> s.onClosing((p, why) -> p.update(v -> v.with(why.name())).join()));
    a.load("alice");
    a.escrow().close();
    assertThat(stored("alice").items()).containsExactly("SERVER_CLOSED");
  }

  @Test
  void blockingAndUnblockingAreHeardOnceEach() {
    Game a =
        start(
            "a",
            s ->
                s.onBlocked(p -> heard.add(p.key() + " " + p.state()))
                    .onUnblocked(p -> heard.add(p.key() + " " + p.get().coins())));
    Injection outage = a.storage().every(DECIDE).inject(Fault.LOSE_REPLY);
    assertPending(a.pay(a.load("alice"), a.load("bob")));
    pass(60);
    assertThat(heard).containsExactlyInAnyOrder("alice BLOCKED", "bob BLOCKED");
    heard.clear();
    outage.lift();
    pass(60);
    assertThat(heard).containsExactlyInAnyOrder("alice 70", "bob 130");
  }

  @Test
  void everyTransactionPastItsGuardsIsHeardAsItsCallerHearsIt() {
    List<TransactionEnded> ended = new ArrayList<>();
    Game a = startWith("a", b -> b.onTransactionEnded(ended::add));
    Profile<Player> alice = a.load("alice");
    Profile<Player> bob = a.load("bob");
    assertAborts(a.pay(alice, alice), SAME_PROFILE);

    List<Outcome> told = new ArrayList<>();
    told.add(a.pay(alice, bob, "offer").join());
    told.add(a.pay(alice, bob, "offer").join());
    told.add(a.escrow().atomic(alice, bob).run(tx -> tx.abort("no")).join());
    told.add(a.escrow().atomic(alice, bob).run(tx -> tx.set(alice, null)).join());
    a.storage().next(PREPARE).inject(Fault.DENY);
    told.add(a.pay(alice, bob).join());
    Injection outage = a.storage().every(DECIDE).inject(Fault.LOSE_REPLY);
    told.add(assertPending(a.pay(alice, bob)));
    outage.lift();
    told.add(((Outcome.Pending) told.get(told.size() - 1)).resolution().join());
    pass(60);

    assertThat(ended).map(TransactionEnded::outcome).isEqualTo(told);
    assertThat(ended)
        .map(TransactionEnded::participants)
        .containsOnly(List.of(alice.id(), bob.id()));
  }

  @Test
  void listenersThatThrowHarmNothing() {
    TestServer server =
        cluster.start(
            "a",
            b ->
                b.onTransactionEnded(e -> explode("transaction"))
                    .metrics(
                        new Metrics() {
                          @Override
                          public void storageCalled(
                              String action, Duration latency, boolean succeeded) {
                            if (!heard.contains("metrics")) {
                              explode("metrics");
                            }
                          }
                        }));
    Game a =
        Game.on(
            server,
            s ->
                s.onChanged((p, v) -> explode("changed"))
                    .onBeforeSave(p -> explode("save"))
                    .onClosing((p, why) -> explode("closing"))
                    .onSessionEnded((p, why) -> explode("ended"))
                    .onSessionEnded((p, why) -> heard.add("next listener")));
    assertCommits(a.pay(a.load("alice"), a.load("bob")));
    assertThat(timed(a.escrow()::close)).isLessThan(Duration.ofSeconds(1));
    pass(1);
    assertThat(heard)
        .contains("metrics", "transaction", "changed", "save", "closing", "ended", "next listener");
    assertThat(stored("bob").coins()).isEqualTo(130);
    assertNoLocks();
  }

  private void explode(String listener) {
    heard.add(listener);
    throw new AssertionError(listener);
  }

  @Test
  void aTransactionWhoseBodyRanIsHeardOfWhateverStoppedIt() {
    List<TransactionEnded> ended = new ArrayList<>();
    Policy policy =
        owner -> owner.equals("alice") ? Policy.Verdict.ALLOWED : Policy.Verdict.RESTRICTED;
    Game a = startWith("a", b -> b.policy(policy).onTransactionEnded(ended::add));
    Outcome told = assertAborts(a.mail(a.load("alice"), "bob", "gift"), POLICY_RESTRICTED);
    pass(1);
    assertThat(ended).map(TransactionEnded::outcome).containsExactly(told);
  }
}
