package dev.escrow.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.AbortReason;
import dev.escrow.Conflict;
import dev.escrow.Outcome;
import dev.escrow.ProfileStore;
import dev.escrow.Restore;
import dev.escrow.SharedProfile;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.admin.Restored;
import dev.escrow.error.InvalidDataException;
import dev.escrow.testing.Step;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RestoreTest extends World {
  private final Instant beforeTheBug;

  RestoreTest() {
    game.update("ann", it -> it.with("sword").with("bow"));
    game.update("bob", it -> it.with("shield"));
    beforeTheBug = mark();
    game.update("bob", it -> it.plus(1_000_000));
  }

  @Test
  void updatesAreDroppedAndTradesMailAndPurchasesStay() {
    game.sell("sale", "ann", "bob", "sword", 30);
    game.mail("gift", game.players().shared("bob"), "ann", "shield");
    game.mail("return", game.players().shared("ann"), "bob", "bow");
    visit("bob");
    game.redeem("receipt", "bob", it -> it.plusGems(500));
    SharedProfile<Player> bob = game.players().shared("bob");
    assertCommits(game.escrow().atomic(bob).run(tx -> tx.update(bob, it -> it.plus(-5))));
    long writes = cluster.usage(Step.PREPARE, Step.SAVE, Step.ACQUIRE, Step.DECIDE).writeUnits();

    Restore<Player> plan = game.plan("bob", beforeTheBug);

    assertThat(cluster.usage(Step.PREPARE, Step.SAVE, Step.ACQUIRE, Step.DECIDE).writeUnits())
        .isEqualTo(writes);
    assertThat(plan.conflicts()).isEmpty();
    assertThat(plan.replayed()).isEqualTo(5);
    assertCommits(plan.apply());
    assertThat(game.saved("bob")).isEqualTo(new Player(65, 500, List.of("sword", "bow"), Set.of()));
    assertThat(plan.apply().join()).isInstanceOf(Outcome.Duplicate.class);
    assertThat(admin.history(id("bob"), 1, null).join().entries().get(0).kind())
        .isEqualTo(LedgerEntry.Kind.RESTORE);
  }

  @Test
  void exploitedCoinsThatWereSpentAreAConflictThatNamesWhoGotThem() {
    game.sell("dear", "ann", "bob", "sword", 5_000);

    Restore<Player> plan = game.plan("bob", beforeTheBug);

    Conflict conflict = plan.conflicts().get(0);
    assertThat(kinds(plan.conflicts())).containsExactly(Conflict.Kind.NEGATIVE);
    assertThat(conflict.transaction()).contains("dear");
    assertThat(conflict.path()).contains(COINS);
    assertThat(conflict.counterparties()).containsExactly(id("ann"));
    assertAborts(plan.apply(), AbortReason.DECLINED);
    assertCommits(plan.apply(plan.value().orElseThrow().plus(-100)));
    assertThat(game.saved("bob")).isEqualTo(Player.NEW.plus(-100).with("shield").with("sword"));
  }

  @Test
  void aRestoreThatWasResolvedByHandIsNotCrossed() {
    assertCommits(game.plan("bob", beforeTheBug).apply(Player.NEW));

    Restore<Player> again = game.plan("bob", beforeTheBug);

    assertThat(kinds(again.conflicts())).containsExactly(Conflict.Kind.RESTORE);
    assertThat(again.value()).isEmpty();
  }

  @Test
  void aNumberThatIsNoQuantityMustBeAsTheTransactionFoundIt() {
    game.sell("sale", "ann", "bob", "sword", 30);

    assertThat(kinds(game.players().restore("bob", beforeTheBug).join().conflicts()))
        .containsExactly(Conflict.Kind.DIFFERENT);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> game.players().restore("bob", beforeTheBug, "coins"));
  }

  @Test
  void anItemThatAnUpdateMadeAndATradeMovedIsMissing() {
    game.update("bob", it -> it.with("duped"));
    game.sell("fence", "bob", "ann", "duped", 10);

    assertThat(kinds(game.plan("bob", beforeTheBug).conflicts()))
        .containsExactly(Conflict.Kind.MISSING);
  }

  @Test
  void aPlanIsDeclinedOnceTheProfileHasHadAnotherTransaction() {
    Restore<Player> plan = game.plan("bob", beforeTheBug);
    game.sell("sale", "bob", "ann", "shield", 30);

    assertAborts(plan.apply(), AbortReason.DECLINED);
    assertAborts(plan.apply(Player.NEW), AbortReason.DECLINED);
  }

  record Purse(long coins) {}

  record GemPurse(long coins, long gems) {}

  @Test
  void anOlderServerCannotRestoreByHandOverWhatItCannotSee() {
    ProfileStore<Purse> older =
        game.escrow()
            .store("purses", Purse.class)
            .template(new Purse(0))
            .keepHistory(RETENTION)
            .build();
    ProfileStore<GemPurse> newer =
        cluster
            .start("newer")
            .escrow()
            .store("purses", GemPurse.class)
            .template(new GemPurse(0, 0))
            .compatibleMigration("gems", json -> json.put("gems", 0))
            .build();
    older.shared("bob").updateAndSave(it -> new Purse(5)).join();
    Instant then = mark();
    assertCommits(newer.shared("bob").redeem("order", it -> new GemPurse(5, 500)));

    assertAborts(
        older.restore("bob", then).join().apply(new Purse(5)), AbortReason.INCOMPATIBLE_DATA);

    assertThat(newer.view("bob").join().orElseThrow().value().gems()).isEqualTo(500);
  }

  @Test
  void aPlanDoesNotBringAnErasedProfileBack() {
    Restore<Player> plan = game.plan("bob", beforeTheBug);
    admin.erase(id("bob")).join();
    assertAborts(plan.apply(), AbortReason.DECLINED);

    game.update("bob", it -> it.plus(1));

    assertAborts(plan.apply(), AbortReason.DECLINED);
    assertThat(game.saved("bob")).isEqualTo(Player.NEW.plus(1));
  }

  @Test
  void aRestoreCanBeTakenBackByRestoringToJustBeforeIt() {
    time.advance(Duration.ofSeconds(5));
    Instant beforeTheRestore = time.now();
    time.advance(Duration.ofSeconds(5));
    assertCommits(game.plan("bob", beforeTheBug).apply());
    game.sell("sale", "ann", "bob", "sword", 30);

    assertCommits(game.plan("bob", beforeTheRestore).apply());

    assertThat(game.saved("bob")).isEqualTo(Player.NEW.plus(999_970).with("shield").with("sword"));
  }

  @Test
  void replayMigratesBetweenEntries() {
    game.sell("in coins", "ann", "bob", "sword", 30);
    Game cents = startWithCents();
    cents.sell("in cents", "ann", "bob", "bow", 250);

    assertThat(kinds(game.plan("bob", beforeTheBug).conflicts()))
        .containsExactly(Conflict.Kind.MIGRATION);
    assertCommits(cents.plan("bob", beforeTheBug).apply());

    assertThat(cents.saved("bob").coins()).isEqualTo(6_750);
  }

  @Test
  void aServerThatLacksABadMigrationRestoresToBeforeIt() {
    startWithCents().update("ann", it -> it.plus(1));

    assertCommits(game.plan("ann", beforeTheBug).apply());

    assertThat(game.saved("ann").coins()).isEqualTo(100);
  }

  @Test
  void aPropertyThatCameAfterTheCheckpointStartsFromTheTemplate() {
    record Richer(long coins, long gems, List<String> items, Set<String> skins, int rank) {}
    ProfileStore<Richer> players =
        cluster
            .start("newer")
            .escrow()
            .store("players", Richer.class)
            .template(new Richer(100, 0, List.of(), Set.of(), 7))
            .build();
    assertCommits(
        players.shared("bob").redeem("rank", it -> new Richer(it.coins, 0, it.items, it.skins, 8)));

    assertThat(players.restore("bob", beforeTheBug).join().value())
        .contains(new Richer(100, 0, List.of("shield"), Set.of(), 8));
  }

  @Test
  void aProfileThatANewValidatorRefusesIsRestored() {
    Game strict = start("strict", it -> it.validator("sane", player -> player.coins() < 10_000));
    assertThatThrownBy(() -> strict.players().load("bob").join())
        .hasCauseInstanceOf(InvalidDataException.class);

    Restore<Player> plan = strict.plan("bob", beforeTheBug);
    assertAborts(plan.apply(Player.NEW.plus(50_000)), AbortReason.INVALID_DATA);
    assertCommits(plan.apply());

    assertThat(strict.players().load("bob").join().get().coins()).isEqualTo(100);
  }

  @Test
  void aResultThatAValidatorRefusesIsAConflict() {
    Game strict =
        start("strict", it -> it.validator("no shields", p -> !p.items().contains("shield")));

    assertThat(kinds(strict.plan("bob", beforeTheBug).conflicts()))
        .containsExactly(Conflict.Kind.INVALID_RESULT);
  }

  @Test
  void aSetIsNeverGivenAnElementTwice() {
    game.update("cy", it -> it.wearing("gold"));
    Instant then = mark();
    game.update("cy", Player::wearing);
    game.redeem("again", "cy", it -> it.wearing("gold"));

    assertThat(kinds(game.plan("cy", then).conflicts()))
        .containsExactly(Conflict.Kind.INVALID_RESULT);
    Restored byTool = restore(admin, RestoreOptions.to(then).acceptingConflicts(), "cy").get(0);
    assertThat(byTool.status()).isEqualTo(Restored.Status.CONFLICT);
    assertThat(byTool.conflicts().get(0).path()).contains("/skins");
  }

  @Test
  void changesThatWereTooLargeToKeepLeaveNoResult() {
    game.redeem("huge", "bob", it -> it.with(noise(10_000)));

    Restore<Player> plan = game.plan("bob", beforeTheBug);

    assertThat(kinds(plan.conflicts())).containsExactly(Conflict.Kind.CHANGES_NOT_KEPT);
    assertThat(plan.value()).isEmpty();
  }

  @Test
  void aPrunedTransactionLeavesNoResult() {
    game.sell("sale", "bob", "ann", "shield", 30);
    time.advance(Duration.ofSeconds(1));
    console.skewClock(Duration.ofDays(8));
    admin.prune(Duration.ofDays(7)).join();

    Restore<Player> plan = game.plan("bob", beforeTheBug);

    assertThat(kinds(plan.conflicts())).containsExactly(Conflict.Kind.PRUNED);
    assertThat(plan.value()).isEmpty();
  }

  private void importBobWithAHelm() {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    admin.export(id("bob"), file).join();
    byte[] edited = file.toString(UTF_8).replace("shield", "helm").getBytes(UTF_8);
    admin.importFrom(() -> new ByteArrayInputStream(edited), false, result -> {}).join();
  }

  @Test
  void anImportLeavesNoResult() {
    importBobWithAHelm();

    assertThat(kinds(game.plan("bob", beforeTheBug).conflicts()))
        .containsExactly(Conflict.Kind.IMPORT);
  }

  @Test
  void theResultOfAnImportCanBeRestoredAtOnce() {
    importBobWithAHelm();
    cluster.time().advance(Duration.ofSeconds(1));
    Instant afterTheImport = cluster.time().now();
    cluster.time().advance(Duration.ofSeconds(1));
    game.update("bob", it -> it.without("helm"));

    assertThat(game.plan("bob", afterTheImport).value().orElseThrow().items()).contains("helm");
  }

  @Test
  void aWrongClockHidesNoTransaction() {
    Game slow = start("slow", store -> {});
    slow.server().skewClock(Duration.ofDays(-1));
    slow.sell("sale", "bob", "ann", "shield", 30);
    game.update("bob", it -> it.plus(1));

    assertThat(game.plan("bob", beforeTheBug).value().orElseThrow().items()).isEmpty();
  }

  @Test
  void aTimeBeforeTheHistoryIsAConflictThatSaysWhereItStarts() {
    Restore<Player> plan = game.plan("bob", beforeTheBug.minus(Duration.ofDays(1)));

    assertThat(kinds(plan.conflicts())).containsExactly(Conflict.Kind.NO_CHECKPOINT);
    assertThat(plan.conflicts().get(0).message()).contains("the oldest is of");
    assertAborts(game.plan("nobody", beforeTheBug).apply(Player.NEW), AbortReason.DECLINED);
  }

  @Test
  void aPlayerInASessionIsRefusedUnlessTheStoreAllowsRemoteTransactions() {
    start("other", store -> {}).players().load("bob").join();

    assertAborts(game.plan("bob", beforeTheBug).apply(), AbortReason.PROFILE_LOCKED);
  }

  @Test
  void historyIsRefusedForAStoreThatRecordsNoChanges() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> start("blind", store -> store.recordChanges(false)));
  }
}
