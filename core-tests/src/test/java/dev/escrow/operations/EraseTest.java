package dev.escrow.operations;

import static dev.escrow.operations.World.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Erasure;
import dev.escrow.admin.Finding;
import dev.escrow.error.LockLostException;
import dev.escrow.error.ProfileLockedException;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Gift;
import dev.escrow.operations.World.Player;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EraseTest {
  private static final String KEY = "alice";
  private static final String OWNER = "account-77";

  private final World world = new World();
  private final Game game = world.game;
  private final Admin admin = world.admin;

  /** Large, with a trade, a receipt, mail, a share in a bank, and a committed, unsettled sale. */
  private static World withABusyPlayer() {
    World world = new World();
    Game game = world.game;
    game.save(KEY, it -> it.with("sword").with(World.noise(70_000, 1)), OWNER);
    game.save("bank", it -> it, OWNER, "bob");
    game.sell("alice-sells-gem", KEY, "bob");
    game.sell("bank-sells-gem", "bank", "bob");
    var alice = game.players().shared(KEY);
    var bob = game.players().shared("bob");
    alice.redeem("order-of-alice", it -> it.plus(1)).join();
    game.server()
        .escrow()
        .atomic(alice, bob)
        .id("only-reads-alice")
        .run(tx -> tx.update(bob, it -> it.plus(1)))
        .join();
    Game doomed = world.start("doomed");
    Profile<Player> seller = doomed.load(KEY);
    doomed.sell("alice-sells-sword", seller, doomed.load("bob"), "sword").join();
    doomed.server().kill();
    game.players().send(KEY, "prize-for-alice", new Gift("cup")).join();
    world.pass(Duration.ofSeconds(1));
    assertThat(world.items("profile#players#alice", "chunk#")).isNotEmpty();
    assertThat(world.items("profile#players#", "head"))
        .filteredOn(it -> it.fields().containsKey("pending"))
        .hasSize(2);
    return world;
  }

  private static void assertErased(World world, String... texts) {
    assertThat(world.tableButTombstones().toString()).doesNotContain(texts);
    assertThat(world.items("", "chunk#")).isEmpty();
    assertThat(world.game.load("bob").get())
        .isEqualTo(new Player(11, List.of("gem", "gem", "sword")));
  }

  @Test
  void aRawScanFindsNothingOfAnErasedOwnerAndThePartnerHasTheRightItems() {
    World busy = withABusyPlayer();

    Erasure done = busy.admin.eraseOwner(OWNER).join();

    assertThat(done).isEqualTo(new Erasure(List.of(id(KEY)), List.of(id("bank")), 6, 0));
    assertErased(busy, KEY, OWNER);
    assertThat(busy.table().toString()).doesNotContain(OWNER);
    assertThat(busy.historyIds("bob"))
        .containsExactly("(erased)", "(erased)", "bank-sells-gem", "(erased)");
    assertThat(busy.game.load("bank").owners()).containsExactly("bob");
    assertThat(busy.game.saved("bank").coins()).isEqualTo(130);
    assertThat(busy.admin.eraseOwner(OWNER).join().foundNothing()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "CRASH_BEFORE,true",
    "CRASH_AFTER,true",
    "CRASH_BEFORE,false",
    "CRASH_AFTER,false",
    "DISCONNECT,true",
    "DUPLICATE,true"
  })
  void anErasureSurvivesAFaultAtEveryCall(Fault.Kind kind, boolean byOwner) {
    Function<Admin, CompletableFuture<?>> erase =
        admin -> byOwner ? admin.eraseOwner(OWNER) : admin.erase(id(KEY));
    boolean crash = kind.name().startsWith("CRASH");
    int call = 0;
    for (boolean hit = true; hit; call++) {
      World busy = withABusyPlayer();
      // Most calls would otherwise be polls of the dead holder.
      busy.cluster.table().items().stream()
          .filter(it -> it.key().partition().startsWith("server#doomed"))
          .filter(it -> it.key().sort().equals("beat"))
          .forEach(beat -> busy.cluster.table().delete(beat.key(), beat.version()));
      hit = busy.interrupt(call, new Fault(kind, Duration.ofMillis(90)), erase);
      if (crash) {
        erase.apply(busy.admin).join();
      }
      assertErased(busy, KEY, byOwner ? OWNER : KEY);
    }
    assertThat(call).isGreaterThan(20);
  }

  @Test
  void aDryRunReportsTheSameAndWritesNothing() {
    World busy = withABusyPlayer();
    List<Item> before = busy.table();

    Erasure foreseen = busy.admin.dryRun().eraseOwner(OWNER).join();

    assertThat(busy.table()).isEqualTo(before);
    assertThat(foreseen).isEqualTo(busy.admin.eraseOwner(OWNER).join());
  }

  @Test
  void aUsedReceiptStaysUsed() {
    game.players().shared(KEY).redeem("order", it -> it.plus(50)).join();
    admin.erase(id(KEY)).join();

    Outcome again = game.players().shared(KEY).redeem("order", it -> it.plus(50)).join();

    assertThat(((Outcome.Aborted) again).reason()).isEqualTo(AbortReason.ID_IN_USE);
    assertThat(game.load(KEY).get().coins()).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitOnItsWayIsRuledOutAndNeverNamesThePlayer(boolean byMail) {
    var bob = game.load("bob");
    var alice = game.players().shared(KEY);
    Injection commit = game.server().storage().every(Step.DECIDE).inject(Fault.HOLD);
    if (byMail) {
      game.server()
          .escrow()
          .atomic(bob)
          .run(
              tx -> {
                tx.update(bob, it -> it.plus(-30));
                tx.send(game.players(), KEY, new Gift("cup"));
              });
    } else {
      game.sell("sale", alice, bob, "sword");
    }
    world.reach(commit);

    admin.eraseOwner(KEY).join();
    commit.lift();
    world.pass(Duration.ofSeconds(10));

    assertThat(world.tableButTombstones().toString()).doesNotContain(KEY);
    assertThat(bob.get()).isEqualTo(new Player(100, List.of()));
  }

  @Test
  void aLiveSessionIsEndedAndSavesNothingBack() {
    Profile<Player> alice = game.load(KEY);
    alice.update(it -> it.with(World.noise(70_000, 1))).join();

    admin.erase(id(KEY)).join();
    world.pass(Duration.ofMinutes(1));

    assertThat(alice.state()).isEqualTo(Profile.State.ENDED);
    assertThat(world.tableButTombstones()).isEmpty();
  }

  @Test
  void aForcedSessionTakesBackTheChunksThatItUploadsAfterwards() {
    Profile<Player> alice = game.load(KEY);
    game.server().storage().every(Step.POLL).inject(Fault.THROTTLE);
    admin.erase(id(KEY)).join();
    List<Call> calls = game.server().storage().record();

    alice.update(it -> it.with(World.noise(100_000, 1))).join();
    assertThatThrownBy(() -> alice.save().join()).hasCauseInstanceOf(LockLostException.class);
    world.pass(Duration.ofSeconds(1));

    assertThat(calls).anyMatch(call -> call.step() == Step.WRITE_CHUNK);
    assertThat(world.tableButTombstones()).isEmpty();
  }

  @Test
  void aChunkFromASessionThatThenDiedGoesWithASecondErasure() {
    Profile<Player> alice = game.load(KEY);
    game.server().pause();
    admin.erase(id(KEY)).join();
    game.server().resume();
    Injection crash = game.server().storage().next(Step.WRITE_CHUNK).inject(Fault.CRASH_AFTER);
    alice.update(it -> it.with(World.noise(100_000, 1)));
    alice.save();
    world.reach(crash);

    assertThat(admin.eraseOwner(KEY).join().erased()).containsExactly(id(KEY));
    assertThat(world.tableButTombstones()).isEmpty();
  }

  @Test
  void aHalfErasedProfileCannotBeLoadedAndCheckSaysSo() {
    game.save(KEY, it -> it.plus(1));
    World.Operator stopped = world.operator();
    Injection crash = stopped.machine().storage().next(Step.SCAN).inject(Fault.CRASH_BEFORE);
    stopped.admin().erase(id(KEY));
    world.reach(crash);

    assertThatThrownBy(() -> game.load(KEY)).hasCauseInstanceOf(ProfileLockedException.class);
    assertThat(world.check()).containsExactly(Finding.Kind.UNFINISHED_ERASURE);
    admin.erase(id(KEY)).join();
    assertThat(game.load(KEY).get().coins()).isEqualTo(100);
  }

  @Test
  void aBankLosesTheOwnerButNotItsHoldersUnsavedWork() {
    game.save("bank", it -> it, OWNER, "bob");
    game.load("bank").update(it -> it.with("banner")).join();

    admin.eraseOwner(OWNER).join();

    Profile<Player> bank = game.load("bank");
    assertThat(bank.owners()).containsExactly("bob");
    assertThat(bank.get().items()).containsExactly("banner");
  }

  @Test
  void aBankWhoseHolderWillNotLetGoIsNeverForcedAndTheRestIsErased() {
    game.save(KEY, it -> it, OWNER);
    game.save("bank", it -> it, OWNER, "bob");
    Profile<Player> bank = game.load("bank");
    game.server().storage().every(Step.POLL).inject(Fault.THROTTLE);

    assertThatThrownBy(() -> admin.eraseOwner(OWNER).join())
        .hasCauseInstanceOf(ProfileLockedException.class)
        .hasMessageContaining("bank");

    assertThat(world.tableButTombstones().toString()).doesNotContain(KEY);
    bank.update(it -> it.with("banner")).join();
    bank.release().join();
    assertThat(admin.eraseOwner(OWNER).join().disowned()).containsExactly(id("bank"));
    assertThat(game.saved("bank").items()).containsExactly("banner");
  }

  @Test
  void aProfileThatHasPassedToAnotherOwnerKeepsItsDataAndHistory() {
    game.save("knight", it -> it, OWNER);
    game.sell("first", "knight", "bob");
    game.sell("by-" + OWNER, "knight", "bob");
    game.save("knight", it -> it, "heir");

    assertThat(admin.eraseOwner(OWNER).join()).isEqualTo(new Erasure(List.of(), List.of(), 2, 0));

    assertThat(world.table().toString()).doesNotContain(OWNER);
    assertThat(world.historyIds("knight")).containsExactly("(erased)", "first");
  }

  @Test
  void aKeyThatOnlyLooksLikeTheOwnersIsLeftAloneWithItsMail() {
    game.save(OWNER, it -> it, "somebody-else");
    game.players().send(OWNER, "prize", new Gift("cup")).join();
    world.pass(Duration.ofSeconds(1));
    List<Item> before = world.table();

    assertThat(admin.eraseOwner(OWNER).join().foundNothing()).isTrue();
    assertThat(world.table()).isEqualTo(before);
  }

  @Test
  void aLateCopyOfTheWriteThatCreatedAProfileFindsItsTombstone() {
    game.save(KEY, it -> it);
    Item before = world.items("profile#", "head").get(0);

    admin.erase(id(KEY)).join();

    assertThat(world.cluster.table().write(before, Condition.ABSENT).join()).isFalse();
    assertThat(world.items("profile#", "head").get(0).version().epoch() - before.version().epoch())
        .isBetween(1L, 2L);
  }

  @Test
  void erasingAKeyThatNeverExistedStoresNothing() {
    assertThat(admin.erase(id("typo")).join().foundNothing()).isTrue();
    assertThat(world.table()).isEmpty();
  }
}
