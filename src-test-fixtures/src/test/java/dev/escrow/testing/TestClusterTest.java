package dev.escrow.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.escrow.Escrow;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.storage.InMemoryStorage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The kit as a game uses it. */
class TestClusterTest {
  record Wallet(long coins) {}

  static ProfileStore<Wallet> wallets(TestServer server) {
    return server.escrow().store("wallets", Wallet.class).template(new Wallet(100)).build();
  }

  static CompletableFuture<Outcome> pay(Escrow escrow, Profile<Wallet> from, Profile<Wallet> to) {
    return escrow
        .atomic(from, to)
        .run(
            tx -> {
              tx.update(from, w -> new Wallet(w.coins() - 30));
              tx.update(to, w -> new Wallet(w.coins() + 30));
            });
  }

  @Test
  void aPaymentSurvivesALostReplyAndACrash() {
    TestCluster cluster = TestCluster.withSeed(7);
    TestServer a = cluster.start("a");
    ProfileStore<Wallet> onA = wallets(a);
    ProfileStore<Wallet> onB = wallets(cluster.start("b"));
    a.storage().next(Step.DECIDE).inject(Fault.LOSE_REPLY);
    Outcome outcome = pay(a.escrow(), onA.load("alice").join(), onA.load("bob").join()).join();
    a.kill();
    assertTrue(outcome.applied());
    assertEquals(new Wallet(70), onB.load("alice").join().get());
    assertEquals(new Wallet(130), onB.load("bob").join().get());
  }

  @Test
  void aHeldCommitIsPendingUntilItLands() {
    TestServer a = TestCluster.withSeed(7).start("a");
    ProfileStore<Wallet> onA = wallets(a);
    Profile<Wallet> alice = onA.load("alice").join();
    Profile<Wallet> bob = onA.load("bob").join();

    Injection outage = a.storage().every(Step.DECIDE).inject(Fault.HOLD);
    Outcome.Pending pending = (Outcome.Pending) pay(a.escrow(), alice, bob).join();
    assertEquals(Profile.State.BLOCKED, alice.state());
    outage.lift();
    assertTrue(pending.resolution().join().applied());
  }

  @Test
  void aSeedAlwaysGivesTheSameHistory() {
    assertThat(history(1)).isEqualTo(history(1)).isNotEqualTo(history(2));
  }

  private static List<String> history(long seed) {
    TestCluster cluster = TestCluster.withSeed(seed);
    List<String> history = new ArrayList<>();
    for (String name : List.of("a", "b")) {
      TestServer server = cluster.start(name);
      server.storage().onCall(call -> history.add(call.startNanos() + " " + call));
      server.storage().next(Step.PREPARE).inject(Fault.THROTTLE);
      ProfileStore<Wallet> store = wallets(server);
      pay(server.escrow(), store.load("alice").join(), store.load("bob").join()).join();
    }
    return history;
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aServerInRealTimeDiesAtTheChosenStepAndClosesAtOnce() {
    InMemoryStorage table = new InMemoryStorage();
    try (TestServer a = TestServer.inRealTime(table, builder -> builder.serverName("a"));
        TestServer b = TestServer.inRealTime(table, builder -> builder.serverName("b"))) {
      ProfileStore<Wallet> onA = wallets(a);
      a.storage().next(Step.DECIDE).inject(Fault.CRASH_AFTER);
      var payment = pay(a.escrow(), onA.load("alice").join(), onA.load("bob").join());
      a.killed().join();
      assertThatThrownBy(payment::join).hasMessageContaining("killed");
      assertEquals(new Wallet(70), wallets(b).view("alice").join().orElseThrow().value());
    }
  }

  @Test
  void callsNameTheAttemptThatTheyPrepareDecideOrRuleOut() {
    TestCluster cluster = TestCluster.withSeed(7);
    TestServer a = cluster.start("a");
    TestServer b = cluster.start("b");
    Profile<Wallet> alice = wallets(a).load("alice").join();
    List<Call> calls = a.storage().record();
    a.storage().next(Step.DECIDE).inject(Fault.CRASH_BEFORE);
    a.escrow().atomic(alice).id("fee").run(tx -> tx.set(alice, new Wallet(70)));
    cluster.time().await(a.killed());
    List<Call> recovery = b.storage().record();
    wallets(b).load("alice").join();

    Call.Attempt attempt = firstAt(Step.PREPARE, calls).attempt().orElseThrow();
    assertEquals(Call.journalOf("fee"), attempt.journal());
    assertEquals(Optional.of(attempt), firstAt(Step.DECIDE, calls).attempt());
    assertEquals(Optional.empty(), firstAt(Step.DECIDE, calls).won());
    assertEquals(Optional.of(attempt), firstAt(Step.RULE_OUT, recovery).attempt());
    assertEquals(Optional.of(false), firstAt(Step.RULE_OUT, recovery).won());
    assertEquals(Optional.empty(), firstAt(Step.READ, recovery).attempt());
  }

  private static Call firstAt(Step step, List<Call> calls) {
    return calls.stream().filter(call -> call.step() == step).findFirst().orElseThrow();
  }
}
