package dev.escrow.examples.market;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.ProfileId;
import dev.escrow.admin.Admin;
import dev.escrow.examples.game.Goods;
import dev.escrow.storage.Storage;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** A trade of Alice's in a new market, with the amounts that the page's forms start with. */
public enum Scenario {
  SALE(250, 30),
  REMOTE_SALE(250, 60),
  DEPOSIT(250, 10),
  MAIL(250, 5),
  MAIL_BESIDE_WAITING_MAIL(245, 5);

  private final long purse;
  private final long cost;

  Scenario(long purse, long cost) {
    this.purse = purse;
    this.cost = cost;
  }

  /** Each scenario with each sabotage. */
  public static Stream<Arguments> sabotaged() {
    return Stream.of(values())
        .flatMap(
            scenario ->
                Stream.of(Sabotage.values())
                    .filter(sabotage -> sabotage != Sabotage.NONE)
                    .map(sabotage -> Arguments.of(scenario, sabotage)));
  }

  /** What Alice must be told. */
  public static String sentence(Sabotage sabotage) {
    return switch (sabotage) {
      case NONE -> "The trade went through.";
      case KILL_DURING_PREPARE, KILL_BEFORE_DECISION ->
          "east died before a decision was stored, so nothing changed.";
      case KILL_AFTER_DECISION -> "east died, but the decision was stored, so the trade stands.";
      case LOSE_PREPARE_REPLY, LOSE_DECISION_REPLY ->
          "The trade went through. A reply from storage was lost on the way.";
    };
  }

  static boolean commits(Sabotage sabotage) {
    return sabotage != Sabotage.KILL_DURING_PREPARE && sabotage != Sabotage.KILL_BEFORE_DECISION;
  }

  /** What Alice must be left with. */
  public long coinsAfter(Sabotage sabotage) {
    return commits(sabotage) ? purse - cost : purse;
  }

  /** Mail waits only for a player who is offline, so this ends Dave's session first. */
  public void prepare(Market market, Storage storage) {
    if (this == MAIL_BESIDE_WAITING_MAIL) {
      Admin.on(storage).build().unlock(new ProfileId("players", "dave"), false).join();
      Goods parcel = Goods.of(5, "iron sword");
      assertThat(market.mail("first", "alice", "dave", parcel, "").join().ok()).isTrue();
    }
  }

  CompletableFuture<Answer> play(Market market) {
    return switch (this) {
      case SALE -> market.accept(market.state().offers().get(0).offer().id(), "alice");
      case REMOTE_SALE -> market.accept(market.state().offers().get(2).offer().id(), "alice");
      case DEPOSIT -> market.deposit("1", "alice", Goods.of(cost));
      case MAIL, MAIL_BESIDE_WAITING_MAIL -> market.mail("1", "alice", "dave", Goods.of(cost), "");
    };
  }
}
