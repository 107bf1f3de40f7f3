package dev.escrow.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Outcome;
import dev.escrow.admin.HistoryPage;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    assertThat(world.admin.prune(WEEK).join()).isEqualTo(new Pruning(1, 0, 0, 0, 0));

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
  void whatDeadServersLeftGoesButNotALiveSession() {
    world.crashInSale(Fault.CRASH_AFTER, "sale", "alice", "bob");

    var newcomer = game.load("newcomer");
    world.pass(Duration.ofSeconds(1));

    Pruning done = world.admin.prune(WEEK).join();

    assertThat(done).isEqualTo(new Pruning(0, 0, 5, 0, 0));

    assertThat(world.check()).isEmpty();
    newcomer.update(it -> it.plus(1)).join();
    newcomer.release().join();
    assertThat(game.saved("newcomer").coins()).isEqualTo(101);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100})
  void aPrunedHistoryStillListsEveryReceiptOnceUntilAnErasure(int pageSize) {
    for (int n = 0; n < 3; n++) {
      game.sell("sale-" + n, "alice", "bob");
      game.players().shared("alice").redeem("order-" + n, it -> it.plus(5)).join();
    }
    eightDaysLater().sell("recent", "alice", "bob");
    world.admin.prune(WEEK).join();

    List<String> ids = new ArrayList<>();
    String cursor = null;
    do {
      HistoryPage page = world.admin.history(World.id("alice"), pageSize, cursor).join();
      page.entries().forEach(entry -> ids.add(entry.id().orElseThrow()));
      cursor = page.next().orElse(null);
    } while (cursor != null);

    assertThat(ids).containsExactly("recent", "order-2", "order-1", "order-0");
    assertThat(world.export("alice")).contains("order-0");
    List<Item> pruned = world.table();
    world.admin.prune(WEEK).join();
    assertThat(world.table()).isEqualTo(pruned);
    world.admin.erase(World.id("alice")).join();
    assertThat(world.tableButTombstones().toString()).doesNotContain("alice");
  }

  @Test
  void aTombstoneGoesAfterAWeekHoweverLongRecordsAreKept() {
    game.save("alice", it -> it);
    world.mail("alice", "prize", "cup");
    world.admin.erase(World.id("alice")).join();
    game.server().close();
    world.pass(Duration.ofDays(6));
    assertThat(world.admin.prune(WEEK).join().emptyProfiles()).isZero();
    assertThat(world.admin.show(World.id("alice")).join()).isEmpty();
    world.pass(Duration.ofDays(2));

    assertThat(world.admin.prune(Duration.ofDays(180)).join().emptyProfiles()).isEqualTo(2);
    assertThat(world.table().toString()).doesNotContain("alice");
  }

  @Test
  void aHeadWhoseOnlyDataIsAPendingIsSpared() {
    Game doomed = world.start("doomed");
    Injection crash = doomed.server().storage().next(Step.DECIDE).inject(Fault.CRASH_AFTER);
    doomed.players().shared("alice").redeem("order", it -> it.plus(5));
    world.reach(crash);
    Item head = world.items("profile#", "head").get(0);
    Map<String, Value> unlocked = new HashMap<>(head.fields());
    unlocked.remove("lock");
    unlocked.put("unusedSince", new Value.Whole(0));
    world
        .cluster
        .table()
        .write(new Item(head.key(), head.version(), unlocked), Condition.exactly(head.version()));

    assertThat(world.admin.dryRun().prune(WEEK).join().emptyProfiles()).isZero();
    assertThat(World.written(out -> world.admin.exportStore("players", out))).contains(": 105");
    world.admin.prune(WEEK).join();
    assertThat(game.saved("alice").coins()).isEqualTo(105);
  }
}
