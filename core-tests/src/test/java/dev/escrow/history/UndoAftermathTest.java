package dev.escrow.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Conflict;
import dev.escrow.Outcome;
import dev.escrow.SharedProfile;
import dev.escrow.Undo;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Overwrite;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An undo takes nothing back that is no longer there to take, whatever has happened since. */
class UndoAftermathTest extends World {
  private final Game plain = withoutHistoryOrMail();

  private Game withoutHistoryOrMail() {
    TestServer server = cluster.start("plain");
    return new Game(
        server, server.escrow().store("players", Player.class).template(Player.NEW).build());
  }

  private void deleteBob() {
    SharedProfile<Player> bob = plain.players().shared("bob");
    assertCommits(plain.escrow().atomic(bob).run(tx -> tx.delete(bob)));
  }

  private Undo refund() {
    return admin.undoReceipt("order", GEMS).join().orElseThrow();
  }

  private Callable<InputStream> exportOfPlayers() {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    admin.exportStore("players", file).join();
    return () -> new ByteArrayInputStream(file.toByteArray());
  }

  private Admin movedToAnotherTable() {
    Admin other = operatorOn(TestCluster.withSeed(2).start("operator"), 2);
    other.importFrom(exportOfPlayers(), true, it -> {}).join();
    return other;
  }

  @Test
  void aPurchaseThatAnImportMayHaveReversedIsNotTakenBackAgain() {
    plain.update("bob", it -> it.plusGems(700));
    Callable<InputStream> before = exportOfPlayers();
    plain.redeem("order", "bob", it -> it.plusGems(500));
    admin.importFrom(before, Overwrite.TRANSACTIONS, it -> {}).join();

    assertThat(kinds(refund().conflicts())).containsExactly(Conflict.Kind.IMPORT);
  }

  @Test
  void norIsOneWhoseLaterTransactionsHaveBeenPruned() {
    plain.redeem("order", "bob", it -> it.plusGems(500));
    deleteBob();
    plain.redeem("new-order", "bob", it -> it.plusGems(600));
    console.skewClock(Duration.ofDays(8));
    admin.prune(Admin.SHORTEST_RETENTION).join();

    assertThat(kinds(refund().conflicts())).containsExactly(Conflict.Kind.PRUNED);
    assertCommits(admin.undoReceipt("new-order", GEMS).join().orElseThrow().apply());
  }

  @Test
  void theImportThatMovedAProfileIsNotInTheWay() {
    plain.redeem("order", "bob", it -> it.plusGems(500));

    assertCommits(movedToAnotherTable().undoReceipt("order", GEMS).join().orElseThrow().apply());
  }

  @ParameterizedTest
  @CsvSource({"0,false", "5000,false", "0,true"})
  void aRefundSparesTheKeysNextLife(int size, boolean pruned) {
    plain.update("bob", it -> it.with(noise(size)));
    plain.redeem("order", "bob", it -> it.plusGems(500));
    deleteBob();
    if (pruned) {
      console.skewClock(Duration.ofDays(8));
      assertThat(admin.prune(Admin.SHORTEST_RETENTION).join().emptyProfiles()).isOne();
    }
    plain.redeem("new-order", "bob", it -> it.plusGems(600));

    assertThat(kinds(refund().conflicts())).containsExactly(Conflict.Kind.DELETED);
  }

  @Test
  void aPlanFromBeforeAnErasureBringsNothingBack() {
    plain.update("bob", it -> it.with("diary"));
    plain.sell("sale", "bob", "ann", "diary", 30);
    Undo early = admin.undo("sale", COINS).join().orElseThrow();
    admin.erase(id("bob")).join();
    plain.update("bob", it -> it.plus(50));

    assertAborts(early.apply(), AbortReason.DECLINED);

    assertThat(plain.saved("bob")).isEqualTo(Player.NEW.plus(50));
  }

  @Test
  void aSaleOfOwnershipIsNotRefundedInThisTableOrAfterAMove() {
    SharedProfile<Player> guild = plain.players().shared("guild");
    guild.withOwners(Set.of("ann")).updateAndSave(it -> it.with("castle")).join();
    SharedProfile<Player> bob = plain.players().shared("bob");
    assertCommits(
        plain
            .escrow()
            .atomic(bob, guild.withOwners(Set.of("bob")))
            .id("sale")
            .run(tx -> tx.update(bob, it -> it.plus(-90))));

    for (Admin operator : List.of(admin, movedToAnotherTable())) {
      assertThat(kinds(operator.undo("sale", COINS).join().orElseThrow().conflicts()))
          .containsExactly(Conflict.Kind.OWNERS);
    }
  }

  @Test
  void aPartyThatWasOnlyReadIsLeftAsItIs() {
    plain.redeem("pass", "ann", it -> it.with("pass"));
    SharedProfile<Player> ann = plain.players().shared("ann");
    SharedProfile<Player> bob = plain.players().shared("bob");
    assertCommits(
        plain
            .escrow()
            .atomic(ann, bob)
            .id("bonus")
            .run(tx -> tx.update(bob, it -> it.plus(tx.get(ann).items().size()))));

    assertCommits(admin.undo("bonus", COINS).join().orElseThrow().apply());

    assertThat(plain.saved("bob")).isEqualTo(Player.NEW);
    assertThat(admin.history(id("ann"), 9, null).join().entries()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatHappensWhileItWaitsForALockIsExaminedToo(boolean restoredByHand) {
    game.update("bob", it -> it.plusGems(700));
    Instant then = mark();
    game.redeem("order", "bob", it -> it.plusGems(500));
    Undo refund = refund();
    Injection slow = console.storage().next(Step.ACQUIRE).inject(Fault.HOLD);
    CompletableFuture<Outcome> outcome = refund.apply();
    time.await(slow.firstHit());
    if (restoredByHand) {
      assertCommits(game.plan("bob", then).apply(Player.NEW.plusGems(700)));
    } else {
      game.redeem("another", "bob", it -> it.plus(1));
    }
    slow.lift();

    assertThat(outcome.join().applied()).isEqualTo(!restoredByHand);
    assertThat(game.saved("bob").gems()).isEqualTo(700);
  }
}
