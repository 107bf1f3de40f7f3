package dev.escrow.operations;

import static dev.escrow.operations.World.id;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.admin.Finding;
import dev.escrow.admin.Finding.Kind;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Player;
import dev.escrow.storage.Condition;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Version;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
  private final World world = new World();
  private final Game game = world.game;

  private void repair() {
    world.admin.repair(finding -> {}).join();
  }

  @Test
  void aLiveServersLocksAndUnsettledTradesAreNoProblem() {
    game.sell("sale", game.load("alice"), game.load("bob"), "sword").join();
    List<Item> before = world.table();

    assertThat(world.check()).isEmpty();
    repair();
    assertThat(world.table()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"CRASH_AFTER,70", "CRASH_BEFORE,100"})
  void repairSettlesADeadServersTradeAsALoadWould(Fault.Kind crash, long coins) {
    world.crashInSale(new Fault(crash, Duration.ZERO), "sale", "alice", "bob");
    List<Item> before = world.cluster.table().items();

    assertThat(world.check())
        .containsExactlyInAnyOrder(
            Kind.DEAD_SERVER,
            Kind.DEAD_LOCK,
            Kind.DEAD_LOCK,
            Kind.DANGLING_PENDING,
            Kind.DANGLING_PENDING);
    assertThat(world.cluster.table().items()).isEqualTo(before);
    repair();

    assertThat(world.check()).isEmpty();
    assertThat(game.load("bob").get().coins()).isEqualTo(coins);
    assertThat(game.load("alice").get().coins()).isEqualTo(200 - coins);
  }

  @Test
  void aChunkThatALiveHolderHasYetToNameIsNoOrphan() {
    Profile<Player> alice = game.load("alice");
    alice.update(it -> it.with(World.noise(100_000, 1))).join();
    Injection head = game.server().storage().every(Step.SAVE).inject(Fault.HOLD);
    CompletableFuture<Void> saving = alice.save();
    world.reach(head);

    assertThat(world.check()).isEmpty();
    repair();
    head.lift();
    saving.join();

    assertThat(game.saved("alice")).isEqualTo(alice.get());
  }

  @Test
  void aChunkIsJudgedByTheHeadAsItIsAfterTheScanNotByTheOneScanned() {
    Profile<Player> alice = game.load("alice");
    alice.release().join();
    Item stale = world.items("profile#", "head").get(0);
    game.save("alice", it -> it.with(World.noise(100_000, 1)));
    Item fresh = world.items("profile#", "head").get(0);
    InMemoryStorage table = world.cluster.table();
    Injection scan = world.operator.machine().storage().next(Step.SCAN).inject(Fault.HOLD_REPLY);
    List<Finding> found = new ArrayList<>();

    // A page that pairs the old head with the new chunk, as a scan that is no snapshot may.
    table.write(stale, Condition.exactly(fresh.version()));
    CompletableFuture<Long> repairing = world.admin.repair(found::add);
    world.reach(scan);
    table.write(fresh, Condition.exactly(stale.version()));
    scan.lift();
    repairing.join();

    assertThat(found).isEmpty();
    assertThat(game.saved("alice").items()).hasSize(1);
  }

  @Test
  void aChunkOfAnEpochThatIsOverIsAnOrphan() {
    game.save("alice", it -> it.with(World.noise(100_000, 1)));
    game.server().storage().every(Step.DELETE_CHUNK).inject(Fault.DENY);
    game.save("alice", it -> new Player(1, List.of(World.noise(100_000, 2))));
    world.pass(Duration.ofSeconds(1));

    assertThat(world.check()).containsExactly(Kind.ORPHAN_CHUNK);
    repair();

    assertThat(world.items("", "chunk#")).hasSize(1);
    assertThat(game.saved("alice").coins()).isEqualTo(1);
  }

  @Test
  void aDeadServersPlaceInLineAndItsRequestsAreCleared() {
    var bank = game.players().shared("bank");
    Injection unlock = game.server().storage().next(Step.RELEASE).inject(Fault.HOLD);
    bank.updateAndSave(it -> it.plus(1));
    world.reach(unlock);
    Game doomed = world.start("doomed");
    doomed.load("alice");
    doomed.players().shared("bank").updateAndSave(it -> it.plus(1));
    world.pass(Duration.ofSeconds(1));
    doomed.server().kill();
    unlock.lift();
    game.players().send("alice", "prize", new World.Gift("cup")).join();
    world.pass(Duration.ofSeconds(1));

    assertThat(world.check())
        .containsExactlyInAnyOrder(
            Kind.DEAD_SERVER, Kind.DEAD_LOCK, Kind.STALE_NOTE, Kind.STALE_NOTE);
    repair();

    assertThat(world.items("server#doomed", "")).isEmpty();
    assertThat(world.items("", "head#wait#")).isEmpty();
  }

  @Test
  void damageIsReportedAndLeftUntilAGoodCopyIsImported() {
    game.save("alice", it -> it.with(World.noise(100_000, 1)));
    String copy = world.export("alice");
    Item chunk = world.items("", "chunk#").get(0);
    world.cluster.table().delete(chunk.key(), chunk.version());
    Item junk = new Item(new Key("tx#junk", "decision"), new Version(1, 1), Map.of());
    world.cluster.table().write(junk, Condition.ABSENT);
    List<Item> before = world.table();

    repair();

    assertThat(world.table()).isEqualTo(before);
    assertThat(world.check()).containsExactlyInAnyOrder(Kind.DAMAGED_DATA, Kind.UNREADABLE_RECORD);
    assertThat(world.admin.erase(id("nobody")).join().unreadable()).isEqualTo(1);
    world.importText(copy, true);
    assertThat(world.check()).containsExactly(Kind.UNREADABLE_RECORD);
  }

  @Test
  void mailThatOnlyWaitsForItsPlayerIsNoProblem() {
    game.save("alice", it -> it);
    world.mail("alice", "prize", "cup");
    world.pass(Duration.ofMinutes(2));

    assertThat(world.check()).isEmpty();
  }

  @Test
  void mailThatAClaimLeftBehindIsReported() {
    world.mail("alice", "one", World.REFUSED);
    world.mail("alice", "two", "cup");
    world.visit("alice");

    assertThat(world.check()).containsExactly(Kind.UNCLAIMED_MAIL);
  }

  @Test
  void mailThatALiveSessionDoesNotTakeIsReported() {
    game.load("alice");
    world.mail("alice", "one", World.REFUSED);
    world.pass(Duration.ofMinutes(2));

    assertThat(world.check()).containsExactly(Kind.UNCLAIMED_MAIL);
  }
}
