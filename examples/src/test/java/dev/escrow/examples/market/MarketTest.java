package dev.escrow.examples.market;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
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
    assertThat(state.offers().get(2).buyer())
        .isEqualTo(scenario == Scenario.REMOTE_SALE && answer.ok() ? "alice" : null);
    if (scenario == Scenario.MAIL && answer.ok()) {
      until(later -> later.players().get(3).goods().coins() == 95);
    }
    if (scenario == Scenario.MAIL_BESIDE_WAITING_MAIL) {
      assertThat(state.players().get(3).inbox())
          .isEqualTo(Goods.of(answer.ok() ? 10 : 5, "iron sword"));
    }
  }

  @Test
  void aBuyerOnTheOtherServerTradesFromThereEvenInSlowMotion() {
    market.slow(true);

    assertThat(finish(market.accept(shield, "erin")).message())
        .isEqualTo("The trade went through.");

    MarketState state = recounted();
    assertThat(state.players())
        .extracting(MarketState.Trader::server)
        .containsExactly("east", "east", "east", "west", "west", "west");
    assertThat(state.feed().get(0).server()).isEqualTo("west");
    assertThat(state.feed().get(0).calls()).extracting(MarketState.Row::server).contains("east");
  }

  @Test
  void aRemoteSaleOutlivesTheSellersServer() {
    assertThat(killDuring("east", () -> market.accept(shield, "erin")).message())
        .isEqualTo("The trade went through.");
    assertThat(recounted().offers().get(0).buyer()).isEqualTo("erin");
  }

  @Test
  void aPlayersServerIsTheOneInTheStoredLock() {
    Admin.on(table).build().unlock(new ProfileId("players", "dave"), false).join();
    assertThat(recounted().players().get(3).server()).isNull();

    assertThat(finish(market.move("dave", "west")).message()).isEqualTo("west loaded dave.");
    assertThat(recounted().players().get(3).server()).isEqualTo("west");
  }

  @Test
  void aHistoryListsWhatMoved() {
    finish(market.accept(shield, "erin"));
    finish(market.deposit("1", "erin", Goods.of(7, "gold crown")));
    finish(market.mail("1", "erin", "bob", Goods.of(5), ""));
    until(state -> state.players().get(1).goods().coins() == 155);

    assertThat(historyOf("erin"))
        .containsExactly(
            "Mailed to bob: +0 coins -5 coins",
            "Deposited: +0 coins -7 coins, gold crown",
            "Bought from bob: +oak shield -30 coins",
            "Starter goods: +320 coins, gold crown, blue potion -0 coins");
    assertThat(historyOf("bob"))
        .startsWith("Opened mail: +5 coins -0 coins", "Sold to erin: +30 coins -oak shield");
  }

  @Test
  void aRestoreDropsTheFakeAndKeepsTheTradesSince() {
    finish(market.exploit("alice"));
    finish(market.accept(shield, "alice"));
    assertThat(recounted().totals().fakes()).isEqualTo(1);
    assertThatThrownBy(() -> market.exploit("alice").join()).hasMessageContaining("already run");

    assertThat(finish(market.restore("alice")).message()).contains("Everything could be replayed");

    MarketState state = recounted();
    assertThat(state.totals().fakes()).isZero();
    assertThat(state.players().get(0).server()).isEqualTo("east");
    assertThat(state.players().get(0).goods())
        .isEqualTo(Goods.of(220, "iron sword", "red potion", "oak shield"));
    assertThat(historyOf("alice")).startsWith("Restored: +0 coins -fake gem 1");
    assertThatThrownBy(() -> market.restore("alice").join()).hasMessageContaining("no exploit");
  }

  @Test
  void aRestoreNamesTheFakeThatWasSoldAndCanBeFollowedByAnother() {
    finish(market.exploit("alice"));
    finish(market.offer("alice", "fake gem 1", 20, ""));
    finish(market.accept(market.state().offers().get(3).offer().id(), "erin"));

    assertThat(finish(market.restore("alice")).message())
        .contains("Could not replay giving fake gem 1 to erin");
    finish(market.exploit("alice"));
    finish(market.mail("1", "alice", "bob", Goods.of(5, "fake gem 2"), ""));
    assertThat(finish(market.restore("alice")).message())
        .contains("Could not replay giving fake gem 2 to bob")
        .doesNotContain("fake gem 1");
    finish(market.exploit("alice"));
    assertThat(finish(market.restore("alice")).message()).contains("Everything could be replayed");

    MarketState state = recounted();
    assertThat(state.players().get(0).goods()).isEqualTo(Goods.of(265, "iron sword", "red potion"));
    assertThat(state.totals().fakes()).isEqualTo(2);
    assertThat(state.totals().items()).isEqualTo(12);
  }

  @Test
  void aRestoreOutlivesThePlayersServer() {
    finish(market.exploit("alice"));

    assertThat(killDuring("east", () -> market.restore("alice")).ok()).isTrue();
    assertThat(recounted().totals().fakes()).isZero();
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

    Answer answer = killDuring("west", () -> market.accept(shield, "erin"));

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
    until(state -> "east".equals(state.players().get(2).server()));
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

  private List<String> historyOf(String player) {
    return market.history(player).stream()
        .map(it -> "%s: +%s -%s".formatted(it.what(), it.gained().inWords(), it.lost().inWords()))
        .toList();
  }

  private List<String> itemsOnOffer() {
    return market.state().offers().stream().map(stall -> stall.offer().item()).toList();
  }
}
