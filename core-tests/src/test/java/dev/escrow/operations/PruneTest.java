package dev.escrow.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Outcome;
import dev.escrow.admin.Pruning;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.operations.World.Game;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PruneTest {
  private static final Duration WEEK = Duration.ofDays(7);

  private final World world = new World();
  private final Game game = world.game;

  /** No server beats meanwhile, which keeps this quick. */
  private Game eightDaysLater() {
    game.server().close();
    world.pass(Duration.ofDays(8));
    return world.start("later");
  }

  @Test
  void oldTransactionsGoAndReceiptsAndRecentOnesStay() {
    game.sell("old", "alice", "bob");
    game.players().shared("alice").redeem("order", it -> it.plus(5)).join();
    Game later = eightDaysLater();
    later.sell("recent", "alice", "bob");
    world.pass(Duration.ofSeconds(1));
    List<Item> before = world.table();

    assertThat(world.admin.dryRun().prune(WEEK).join().transactions()).isEqualTo(1);
    assertThat(world.table()).isEqualTo(before);
    assertThat(world.admin.prune(WEEK).join()).isEqualTo(new Pruning(1, 0, 0, 0));

    assertThat(world.historyIds("alice")).containsExactly("recent", "order");
    assertThat(later.players().shared("alice").redeem("order", it -> it.plus(5)).join())
        .isInstanceOf(Outcome.Duplicate.class);
  }

  @Test
  void aRecordThatAPendingNeedsIsKeptInEveryBatch() {
    IntStream.range(0, 250).forEach(n -> game.sell("sale-" + n, "carol", "dave"));
    world.crashInSale(Fault.CRASH_AFTER, "unsettled", "alice", "bob");
    Game later = eightDaysLater();

    Pruning done = ((dev.escrow.internal.admin.Operator) world.admin).prune(WEEK, 10).join();

    assertThat(done.transactions()).isEqualTo(250);
    assertThat(done.stillNeeded()).isEqualTo(1);
    assertThat(later.load("bob").get().items()).containsExactly("sword");
    assertThat(later.load("alice").get().coins()).isEqualTo(130);
  }

  @Test
  void aRecordThatWinsAfterItWasListedSurvives() {
    world.crashInSale(Fault.CRASH_BEFORE, "retried", "alice", "bob");
    game.save("alice", it -> it);
    game.save("bob", it -> it);
    Game later = eightDaysLater();
    Injection delete = world.operator.machine().storage().next(Step.OTHER).inject(Fault.HOLD);
    CompletableFuture<Pruning> pruning = world.admin.prune(WEEK);
    world.reach(delete);

    assertThat(later.sell("retried", "alice", "bob")).isInstanceOf(Outcome.Committed.class);
    delete.lift();

    assertThat(pruning.join().transactions()).isZero();
    assertThat(later.sell("retried", "alice", "bob")).isInstanceOf(Outcome.Duplicate.class);
  }

  @Test
  void aHeadThatCannotBeReadStopsPruningBeforeAnyRecordGoes() {
    game.sell("old", "alice", "bob");
    eightDaysLater();
    Map<String, Value> newer = Map.of("format", new Value.Whole(99));
    Key key = new Key("profile#players#zoe", "head");
    world.cluster.table().write(new Item(key, new Version(1, 1), newer), Condition.ABSENT);

    assertThatThrownBy(() -> world.admin.prune(WEEK).join())
        .hasCauseInstanceOf(IncompatibleDataException.class);
    assertThat(world.items("tx#", "")).hasSize(1);
  }

  @Test
  void whatDeadServersLeftAndNeverSavedProfilesGoButNotALiveSession() {
    world.crashInSale(Fault.CRASH_AFTER, "sale", "alice", "bob");
    var typo = game.players().shared("typo");
    game.server().escrow().atomic(typo).run(tx -> tx.abort("no such player")).join();
    var newcomer = game.load("newcomer");
    world.pass(Duration.ofSeconds(1));

    Pruning done = world.admin.prune(WEEK).join();

    assertThat(done).isEqualTo(new Pruning(0, 0, 5, 1));
    assertThat(world.items("profile#players#typo", "")).isEmpty();
    assertThat(world.check()).isEmpty();
    newcomer.update(it -> it.plus(1)).join();
    newcomer.release().join();
    assertThat(game.saved("newcomer").coins()).isEqualTo(101);
  }
}
