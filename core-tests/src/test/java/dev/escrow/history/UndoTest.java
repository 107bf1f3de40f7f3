package dev.escrow.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Conflict;
import dev.escrow.Outcome;
import dev.escrow.Restore;
import dev.escrow.Undo;
import dev.escrow.admin.Admin;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.testing.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class UndoTest extends World {
  private final Instant beforeTheScam;

  UndoTest() {
    game.update("ann", it -> it.with("sword"));
    game.update("bob", it -> it.with("stick"));
    beforeTheScam = mark();
    game.sell("scam", "ann", "bob", "sword", 1);
  }

  private Undo plan(String id) {
    return game.escrow().undo(id, COINS).join().orElseThrow();
  }

  @Test
  void bothPartiesGetBackWhatTheyGaveAndKeepTheRest() {
    game.update("ann", it -> it.plus(50));

    assertCommits(plan("scam").apply());

    assertThat(game.saved("ann")).isEqualTo(Player.NEW.plus(50).with("sword"));
    assertThat(game.saved("bob")).isEqualTo(Player.NEW.with("stick"));
    LedgerEntry entry = admin.history(id("ann"), 1, null).join().entries().get(0);
    assertThat(entry.kind()).isEqualTo(LedgerEntry.Kind.UNDO);
    assertThat(entry.memo()).contains("scam");
    assertThat(game.escrow().undo("no such id").join()).isEmpty();
  }

  @Test
  void anUndoHappensOnceEvenAfterPruning() {
    game.redeem("refunded", "bob", it -> it.plusGems(500));
    game.update("bob", it -> it.plusGems(2_000));
    Undo one = admin.undoReceipt("refunded", GEMS).join().orElseThrow();
    Undo other = game.escrow().undoReceipt("refunded", GEMS).join().orElseThrow();

    assertCommits(one.apply());
    console.skewClock(Duration.ofDays(30));
    admin.prune(Duration.ofDays(7)).join();

    assertThat(other.apply().join()).isInstanceOf(Outcome.Duplicate.class);
    assertThat(admin.undoReceipt("refunded", GEMS).join().orElseThrow().alreadyUndone()).isTrue();
    assertThat(game.players().shared("bob").redeem("refunded", it -> it.plusGems(500)).join())
        .isInstanceOf(Outcome.Duplicate.class);
    assertThat(game.saved("bob").gems()).isEqualTo(2_000);
  }

  @Test
  void anItemThatWasPassedOnComesBackOnlyAfterTheLaterTradeIsUndone() {
    Undo early = plan("scam");
    game.sell("fence", "bob", "cy", "sword", 80);

    assertAborts(early.apply(), AbortReason.DECLINED);
    assertThat(kinds(plan("scam").conflicts())).containsExactly(Conflict.Kind.MISSING);
    assertThat(game.saved("ann").items()).isEmpty();

    assertCommits(plan("fence").apply());
    assertCommits(plan("scam").apply());
    assertThat(game.saved("ann").items()).containsExactly("sword");
    assertThat(game.saved("cy")).isEqualTo(Player.NEW);
  }

  @Test
  void aRestoreReplaysAnUndo() {
    assertCommits(plan("scam").apply());

    assertThat(game.plan("bob", beforeTheScam).value()).contains(Player.NEW.with("stick"));
  }

  @Test
  void undoingThePurchaseThatExploitedCoinsMadeClearsItsConflict() {
    game.update("ann", it -> it.plus(1_000_000));
    game.sell("dear", "bob", "ann", "stick", 5_000);
    assertCommits(plan("dear").apply());

    Restore<Player> restore = game.plan("ann", beforeTheScam);

    assertThat(restore.conflicts()).isEmpty();
    assertThat(restore.value()).contains(Player.NEW.plus(1));
  }

  @Test
  void aRestoreByHandSinceIsAConflictEvenForAnEarlierPlan() {
    Undo early = plan("scam");
    assertCommits(game.plan("ann", beforeTheScam).apply(Player.NEW.with("sword")));

    assertThat(kinds(plan("scam").conflicts())).containsExactly(Conflict.Kind.RESTORE);
    assertAborts(early.apply(), AbortReason.DECLINED);
  }

  @Test
  void mailRestoresAndErasedPartiesAreRefused() {
    game.mail("gift", game.players().shared("bob"), "cy", "stick");
    String restore = ((Outcome.Committed) game.plan("ann", beforeTheScam).apply().join()).id();

    assertThat(kinds(plan("gift").conflicts())).containsExactly(Conflict.Kind.MAIL);
    assertThat(kinds(plan(restore).conflicts())).containsExactly(Conflict.Kind.RESTORE);
    admin.erase(id("bob")).join();
    assertThat(kinds(plan("scam").conflicts())).containsExactly(Conflict.Kind.DELETED);
    assertAborts(plan("scam").apply(), AbortReason.DECLINED);
  }

  @Test
  void aPlainMigrationSinceIsRefused() {
    startWithCents().update("bob", it -> it.plus(1));

    assertThat(kinds(admin.undo("scam", COINS).join().orElseThrow().conflicts()))
        .containsExactly(Conflict.Kind.MIGRATION);
  }

  @Test
  void aCompatibleMigrationSinceIsNoObstacle() {
    Game newer = start("newer", it -> it.compatibleMigration("gift", json -> json.put("gems", 5)));
    newer.update("bob", it -> it.plus(1));

    assertCommits(admin.undo("scam", COINS).join().orElseThrow().apply());

    assertThat(newer.saved("bob")).isEqualTo(Player.NEW.plus(1).plusGems(5).with("stick"));
  }

  @Test
  void theStoresValidatorsCheckTheResult() {
    game.update("ann", it -> it.with("axe"));
    Game strict = start("strict", it -> it.validator("one slot", p -> p.items().size() <= 1));

    assertThat(kinds(strict.escrow().undo("scam", COINS).join().orElseThrow().conflicts()))
        .containsExactly(Conflict.Kind.INVALID_RESULT);
  }

  @Test
  void aDryRunWritesNothing() {
    assertCommits(admin.dryRun().undo("scam", COINS).join().orElseThrow().apply());

    assertThat(game.saved("ann").items()).isEmpty();
  }

  @Test
  void anUndoStaysDoneInTheTableThatTheStoreMovesTo() {
    assertCommits(plan("scam").apply());
    assertCommits(game.plan("ann", beforeTheScam).apply());
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    admin.exportStore("players", file).join();
    Admin other = operatorOn(TestCluster.withSeed(2).start("operator"), 2);

    other.importFrom(() -> new ByteArrayInputStream(file.toByteArray()), true, it -> {}).join();

    assertThat(other.undo("scam", COINS).join().orElseThrow().alreadyUndone()).isTrue();
    assertThat(other.history(id("ann"), 9, null).join().entries())
        .map(LedgerEntry::kind)
        .contains(LedgerEntry.Kind.RESTORE, LedgerEntry.Kind.UNDO);
  }
}
