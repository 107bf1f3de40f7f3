package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Escrow;
import dev.escrow.EscrowBuilder;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.admin.Admin;
import dev.escrow.error.OutcomeUnknownException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Request handlers, which hold nothing between calls. */
class StatelessTest extends World {
  private final Game handler = handler("handler");

  StatelessTest() {
    given("alice", Player.of(500));
    given("bob", Player.of(500));
    pass(20);
  }

  private Game handler(String name) {
    return startWith(name, EscrowBuilder::stateless);
  }

  private static CompletableFuture<Player> earn(Game on, String key) {
    return on.shared(key).updateAndSave(player -> player.plus(1));
  }

  @Test
  void anUpdateIsOneReadAndOneWrite() {
    earn(handler, "alice").join();
    List<Call> calls = handler.storage().record();

    assertThat(earn(handler, "alice").join().coins()).isEqualTo(502);
    pass(60);

    assertThat(steps(calls)).containsExactly(Step.READ, Step.RELEASE);
    assertThat(items("beat")).isEmpty();
  }

  @Test
  void aTradeIsThreeRoundTripsAndThreeWrites() {
    earn(handler, "alice").join();
    handler.storage().latency(Duration.ofMillis(10));
    List<Call> calls = handler.storage().record();

    Duration took =
        timed(
            () ->
                assertCommits(
                    handler.pay(handler.shared("alice"), handler.shared("bob"), "offer")));
    pass(60);

    assertThat(took).isEqualTo(Duration.ofMillis(30));
    assertThat(steps(calls))
        .containsExactly(Step.READ, Step.READ, Step.PREPARE, Step.PREPARE, Step.DECIDE);
    assertThat(stored("bob").coins()).isEqualTo(530);
  }

  @Test
  void thereAreNoSessions() {
    assertThatThrownBy(() -> handler.players().load("alice"))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void nothingIsDrawnBeforeTheFirstCall() {
    AtomicInteger draws = new AtomicInteger();
    SplittableRandom source = new SplittableRandom(1);
    Escrow escrow =
        Escrow.on(cluster.table())
            .scheduler(time)
            .stateless()
            .random(
                () -> {
                  draws.incrementAndGet();
                  return source.nextLong();
                })
            .build();
    escrow.store("players", Player.class).template(Player.NEW).build();
    assertThat(draws).hasValue(0);

    assertThat(escrow.serverId()).isEqualTo(escrow.serverId());
    assertThat(draws).hasPositiveValue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bob", "newcomer"})
  void aHandlerThatIsFrozenAsItAnswersHasNothingInFlight(String payee) {
    Profile<Player> carol = start("game").load("carol");
    List<Call> calls = handler.storage().record();
    SharedProfile<Player> alice = handler.shared("alice");
    SharedProfile<Player> other = handler.shared(payee);

    assertCommits(
        handler
            .escrow()
            .atomic(alice, other)
            .run(
                tx -> {
                  Game.payment(alice, other, 30).accept(tx);
                  tx.send(handler.players(), "carol", new Payment(1));
                }));
    handler.server().pause();

    assertThat(calls).allMatch(call -> call.endNanos().isPresent());
    assertThat(timed(() -> earn(handler("next"), payee).join())).isLessThan(Duration.ofMillis(100));
    pass(2);
    assertThat(carol.get().coins()).isEqualTo(101);
  }

  @Test
  void aHandlerKilledInMidTradeDelaysTheNextCallerBriefly() {
    handler.storage().next(Step.DECIDE).inject(Fault.CRASH_BEFORE);
    handler.pay(handler.shared("alice"), handler.shared("bob"));
    time.await(handler.server().killed());

    assertThat(timed(() -> assertThat(earn(handler("next"), "bob").join().coins()).isEqualTo(501)))
        .isLessThan(Duration.ofMillis(500));
    assertThat(stored("alice").coins()).isEqualTo(500);
  }

  @Test
  void fiftyHandlersOnOneKeyAllGetThrough() {
    List<Game> handlers = IntStream.range(0, 50).mapToObj(i -> handler("h" + i)).toList();

    handlers.stream().map(each -> earn(each, "alice")).toList().forEach(CompletableFuture::join);
    handlers.stream()
        .map(each -> each.pay(each.shared("bob"), each.shared("alice")))
        .toList()
        .forEach(World::assertCommits);

    assertThat(stored("alice").coins()).isEqualTo(550 + 50 * 30);
    assertNoLocks();
    assertThat(items("head#wait")).isEmpty();
  }

  @Test
  void anUpdateWhoseReplyIsLostAppliesOnceThoughOthersWriteMeanwhile() {
    handler.storage().next(Step.RELEASE).inject(Fault.LOSE_REPLY);
    CompletableFuture<Player> update = earn(handler, "alice");
    pass(1);
    Game other = handler("other");
    IntStream.range(0, 5).forEach(i -> earn(other, "alice").join());

    assertThat(update.join().coins()).isEqualTo(501);
    assertThat(stored("alice").coins()).isEqualTo(506);
  }

  @Test
  void afterTooManyOthersItsOutcomeIsUnknownAndItIsNotRunAgain() {
    handler.storage().next(Step.RELEASE).inject(Fault.LOSE_REPLY);
    CompletableFuture<Player> update = earn(handler, "alice");
    pass(1);
    Game other = handler("other");
    IntStream.range(0, 20).forEach(i -> earn(other, "alice").join());

    assertFails(update, OutcomeUnknownException.class);
    assertThat(stored("alice").coins()).isEqualTo(521);
  }

  @Test
  void aHandlerThatReportsAnUnknownOutcomeHasNothingInFlightEither() {
    SharedProfile<Player> bob = handler.shared("bob");
    SharedProfile<Player> newcomer = handler.shared("newcomer");
    handler.storage().latency(Duration.ofMillis(10));
    List<Call> calls = handler.storage().record();
    Injection slow = handler.storage().next(Step.RELEASE).of("newcomer").inject(Fault.HOLD);
    CompletableFuture<Outcome> copy =
        handler.escrow().atomic(bob, newcomer).run(tx -> tx.set(newcomer, tx.get(bob)));
    time.await(slow.firstHit());
    Admin admin = operator(Duration.ZERO);
    admin.unlock(newcomer.id(), true).join();
    start("game").load("newcomer");
    admin.unlock(newcomer.id(), true).join();
    slow.lift();

    assertFails(assertPending(copy).resolution(), OutcomeUnknownException.class);

    assertThat(calls).allMatch(call -> call.endNanos().isPresent());
    assertThat(head("bob").fields()).doesNotContainKey("lock");
  }

  @Test
  void twoTradesCannotEachRelyOnWhatTheOtherChanges() {
    Game other = handler("other");

    List<CompletableFuture<Outcome>> claims =
        List.of(handler.claimThePrize("alice"), other.claimThePrize("bob"));

    assertThat(claims).filteredOn(claim -> claim.join().applied()).hasSize(1);
  }

  @Test
  void aBodyThatSawHalfOfAnotherTradeIsRunAgainBeforeItsRefusalCounts() {
    SharedProfile<Player> alice = handler.shared("alice");
    SharedProfile<Player> bob = handler.shared("bob");
    Injection slow = handler.storage().next(Step.READ).of("bob").inject(Fault.HOLD);
    CompletableFuture<Outcome> audit =
        handler
            .escrow()
            .atomic(alice, bob)
            .run(
                tx -> {
                  if (tx.get(alice).coins() + tx.get(bob).coins() != 1_000) {
                    tx.abort("the totals are wrong");
                  }
                });
    pass(1);
    Game other = handler("other");
    assertCommits(other.pay(other.shared("alice"), other.shared("bob")));

    slow.lift();

    assertCommits(audit);
  }

  @Test
  void anIdleServerStopsBeatingAndStartsAgainWhenItNeedsTo() {
    Game game = start("game");
    earn(game, "alice").join();
    pass(20);
    assertThat(items("beat")).isEmpty();

    game.load("alice").update(player -> player.plus(1));
    pass(20);

    assertThat(start("other").load("alice").get().coins()).isEqualTo(502);
  }
}
