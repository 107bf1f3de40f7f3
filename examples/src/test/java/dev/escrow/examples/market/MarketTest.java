package dev.escrow.examples.market;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.escrow.examples.game.Goods;
import dev.escrow.examples.market.MarketState.Health;
import dev.escrow.examples.market.MarketState.Stall;
import dev.escrow.examples.market.MarketState.Status;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the market tells its visitors. Each test mostly waits, so they run side by side. */
@Timeout(120)
@Execution(ExecutionMode.CONCURRENT)
class MarketTest {
  private final Storage table = new InMemoryStorage();
  private final Market market = new Market(table);
  private final String shield = market.state().offers().get(0).offer().id();

  @AfterEach
  void close() {
    market.close();
  }

  @ParameterizedTest
  @MethodSource("dev.escrow.examples.market.Scenario#sabotaged")
  void aSabotagedTradeIsAnsweredWithWhatStorageHolds(Scenario scenario, Sabotage sabotage) {
    scenario.prepare(market, table);
    market.sabotage(sabotage);

    Answer answer = finish(scenario.play(market));

    assertThat(answer.title()).startsWith("alice ");
    assertThat(answer.message()).isEqualTo(Scenario.sentence(sabotage));
    assertThat(answer.ok()).isEqualTo(Scenario.commits(sabotage));
    MarketState state = recounted();
    assertThat(state.sabotage()).isEqualTo(Sabotage.NONE);
    assertThat(state.players().get(0).goods().coins()).isEqualTo(scenario.coinsAfter(sabotage));
    assertThat(state.offers().get(0).buyer())
        .isEqualTo(scenario == Scenario.SALE && answer.ok() ? "alice" : null);
    if (scenario == Scenario.MAIL_BESIDE_WAITING_MAIL) {
      assertThat(state.players().get(3).inbox())
          .isEqualTo(Goods.of(answer.ok() ? 10 : 5, "iron sword"));
    }
  }

  @Test
  void twoKilledMailsToOnePlayerLoseNothing() {
    market.sabotage(Sabotage.KILL_AFTER_DECISION);
    finish(market.mail("1", "alice", "dave", Goods.of(5, "iron sword"), ""));
    until(state -> state.servers().get(0).health() == Health.UP);
    finish(market.move("alice", "east"));
    market.sabotage(Sabotage.KILL_BEFORE_DECISION);
    finish(market.mail("2", "alice", "dave", Goods.of(5), ""));

    MarketState.Trader dave = recounted().players().get(3);
    assertThat(dave.goods().plus(dave.inbox()))
        .isEqualTo(Goods.of(95, "yew bow", "brass key", "iron sword"));
  }

  @Test
  void aSecondBuyerWhoIsCutOffIsNotGivenTheFirstOnesSale() {
    finish(market.accept(shield, "alice"));

    Answer answer = killDuring("east", () -> market.accept(shield, "erin"));

    assertThat(answer.ok()).isFalse();
    assertThat(answer.message()).contains("Someone else got there first.");
    assertThat(recounted().offers().get(0).buyer()).isEqualTo("alice");
    assertThat(statusOf(answer)).isEqualTo(Status.ABORTED);
  }

  @Test
  void aRepeatThatIsCutOffIsNoSecondCommit() {
    finish(market.accept(shield, "alice"));

    Answer answer = killDuring("east", () -> market.accept(shield, "alice"));

    assertThat(answer.message()).contains("already done");
    assertThat(statusOf(answer)).isEqualTo(Status.DUPLICATE);
  }

  @Test
  void aMoveSaysThatTheOldServerLetGoAndIsMadeOnce() {
    assertThat(finish(market.move("carol", "west")).message())
        .isEqualTo("east saved carol and let go.");
    assertThat(finish(market.move("carol", "west")).message())
        .isEqualTo("carol is already on west.");
  }

  @Test
  void aMoveFromAServerThatDiesIsATakeover() {
    assertThat(killDuring("east", () -> market.move("carol", "west")).message())
        .isEqualTo("east stopped answering, and west took carol over.");
  }

  @Test
  void aMoveToAServerThatDiesLeavesThePlayerOnTheOther() {
    assertThat(killDuring("west", () -> market.move("carol", "west")).message())
        .isEqualTo("west died before carol arrived.");
    until(state -> state.players().get(2).server().equals("east"));
  }

  @Test
  void aSixthOpenOfferIsRefusedUntilOneSells() {
    finish(market.offer("alice", "iron sword", 1, ""));
    finish(market.offer("alice", "red potion", 1, ""));
    List<Stall> five = market.state().offers();

    assertThatThrownBy(() -> market.offer("erin", "gold crown", 1, "").join())
        .hasCauseInstanceOf(Refusal.class)
        .hasMessageContaining("At most 5 offers");
    assertThat(market.state().offers()).hasSize(5).isEqualTo(five);

    finish(market.offer("alice", "red potion", 2, "A new price needs no room."));
    finish(market.accept(shield, "alice"));
    finish(market.offer("erin", "gold crown", 1, ""));
    assertThat(itemsOnOffer())
        .containsExactly("ruby ring", "yew bow", "iron sword", "red potion", "gold crown");
  }

  @Test
  void anOfferGoesWhenItsItemIsBankedOrMailed() {
    finish(market.deposit("1", "bob", Goods.of(0, "oak shield")));
    finish(market.mail("1", "carol", "erin", Goods.of(0, "ruby ring"), ""));

    assertThatThrownBy(() -> market.offer("bob", "oak shield", 1, "").join())
        .hasMessageContaining("bob does not have that.");
    assertThat(itemsOnOffer()).containsExactly("yew bow");
  }

  @Test
  void aKillThatMustWaitForARestartSaysSo() {
    market.kill("west");
    market.sabotage(Sabotage.KILL_AFTER_DECISION);

    assertThat(finish(market.accept(shield, "alice")).message())
        .startsWith("The trade went through. The kill was skipped");
    assertThat(market.state().sabotage()).isEqualTo(Sabotage.KILL_AFTER_DECISION);
  }

  @Test
  void aFaultThatADeclinedTradeNeverReachesSaysSo() {
    market.sabotage(Sabotage.KILL_AFTER_DECISION);

    assertThat(finish(market.deposit("1", "alice", Goods.of(999))).message())
        .startsWith("You do not have that to deposit.")
        .endsWith("It is still armed.");
    assertThat(finish(market.accept(shield, "alice")).message()).contains("east died");
  }

  /** Slow motion keeps the action under way for long enough. */
  private Answer killDuring(String server, Supplier<CompletableFuture<Answer>> action) {
    market.slow(true);
    CompletableFuture<Answer> answer = action.get();
    until(state -> state.feed().stream().anyMatch(trace -> trace.status() == Status.RUNNING));
    market.kill(server);
    market.slow(false);
    return finish(answer);
  }

  private Answer finish(CompletableFuture<Answer> answer) {
    until(state -> answer.isDone());
    return answer.join();
  }

  /** Skips a count that may already be under way. */
  private MarketState recounted() {
    long before = market.state().totals().reading();
    return until(state -> state.totals().reading() > before + 1);
  }

  /** Waits, and checks all the while that the totals stand still. */
  private MarketState until(Predicate<MarketState> condition) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(20))
        .until(
            market::state,
            state -> {
              assertThat(state.totals().problems()).isEmpty();
              return condition.test(state);
            });
  }

  private Status statusOf(Answer answer) {
    return market.state().feed().stream()
        .filter(trace -> trace.title().equals(answer.title()))
        .findFirst()
        .orElseThrow()
        .status();
  }

  private List<String> itemsOnOffer() {
    return market.state().offers().stream().map(stall -> stall.offer().item()).toList();
  }
}
