package dev.escrow.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Change;
import dev.escrow.Conflict;
import dev.escrow.admin.Admin;
import dev.escrow.admin.RestoreOptions;
import dev.escrow.admin.Restored;
import dev.escrow.error.CorruptDataException;
import dev.escrow.storage.Item;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OperatorRestoreTest extends World {
  private final RestoreOptions options;

  OperatorRestoreTest() {
    game.update("ann", it -> it.with("sword"));
    game.update("bob", it -> it.with("potion"));
    options = RestoreOptions.to(mark(), COINS);
    game.update("bob", it -> it.plus(1_000_000));
  }

  private List<Item> table() {
    return cluster.table().items().stream().filter(it -> !it.key().sort().equals("beat")).toList();
  }

  private Restored restoreBob(Admin by) {
    return restore(by, options, "bob").get(0);
  }

  @Test
  void aDryRunShowsTheChangesAndWritesNothing() {
    List<Item> before = table();

    Restored preview = restoreBob(admin.dryRun());

    assertThat(preview.status()).isEqualTo(Restored.Status.RESTORED);
    assertThat(preview.changes().orElseThrow().list())
        .map(Change::after)
        .containsExactly(Optional.of("100"));
    assertThat(table()).isEqualTo(before);
  }

  @Test
  void aSecondRunKeepsWhatWasEarnedSinceTheFirst() {
    assertThat(restore(admin, options, "ann", "bob", "bob"))
        .map(Restored::status)
        .containsExactly(Restored.Status.RESTORED, Restored.Status.RESTORED);
    game.update("ann", it -> it.plus(7));
    game.update("bob", it -> it.plus(7));

    assertThat(restore(admin, options, "ann", "bob"))
        .map(Restored::status)
        .containsOnly(Restored.Status.ALREADY_RESTORED);

    assertThat(List.of(game.saved("ann").coins(), game.saved("bob").coins())).containsOnly(107L);
  }

  @Test
  void aRunThatDiesAtItsDecisionIsFinishedByTheNext() {
    for (Fault crash : List.of(Fault.CRASH_BEFORE, Fault.CRASH_AFTER)) {
      TestServer doomed = cluster.start("doomed");
      doomed.storage().next(Step.DECIDE).inject(crash);
      operatorOn(doomed, time.nanoTime()).restore(List.of(id("bob")), options, it -> {});
      time.advance(Duration.ofSeconds(20));
    }

    assertThat(restoreBob(admin).refused()).isFalse();
    assertThat(game.saved("bob").coins()).isEqualTo(100);
  }

  @Test
  void aTradeBetweenThePlanAndItsCommitIsReplayedToo() {
    Injection hold = console.storage().next(Step.ACQUIRE).inject(Fault.HOLD);
    CompletableFuture<Void> run = admin.restore(List.of(id("bob")), options, it -> {});
    time.await(hold.firstHit());
    game.sell("sale", "ann", "bob", "sword", 30);
    hold.lift();
    run.join();

    assertThat(game.saved("bob")).isEqualTo(Player.NEW.plus(-30).with("potion").with("sword"));
  }

  @Test
  void aMigrationIsAConflictThatCannotBeAccepted() {
    startWithCents().update("bob", it -> it.plus(1));

    Restored result = restore(admin, options.acceptingConflicts(), "bob").get(0);

    assertThat(result.status()).isEqualTo(Restored.Status.CONFLICT);
    assertThat(kinds(result.conflicts())).containsExactly(Conflict.Kind.MIGRATION);
  }

  @Test
  void aListThatHoldsAnElementTwiceNowIsNoSet() {
    game.redeem("second", "bob", it -> it.with("potion"));

    assertThat(restoreBob(admin.dryRun()).conflicts()).isEmpty();

    game.update("bob", it -> it.without("potion"));
    assertThat(restoreBob(admin).status()).isEqualTo(Restored.Status.CONFLICT);
    restore(admin, RestoreOptions.to(options.time(), COINS, "/items"), "bob");
    assertThat(game.saved("bob").items()).containsExactly("potion", "potion");
  }

  @Test
  void aProfileWhoseDataIsLostIsRestored() {
    game.update("bob", it -> it.with(noise(200_000)));
    time.advance(Duration.ofSeconds(1));
    cluster.table().items().stream()
        .filter(it -> it.key().sort().startsWith("chunk#"))
        .forEach(it -> cluster.table().delete(it.key(), it.version()));
    assertThatThrownBy(() -> game.saved("bob")).hasCauseInstanceOf(CorruptDataException.class);

    assertThat(restoreBob(admin).status()).isEqualTo(Restored.Status.RESTORED);

    assertThat(game.saved("bob")).isEqualTo(Player.NEW.with("potion"));
  }

  @Test
  void onePlayerInASessionDoesNotStopTheList() {
    game.players().load("ann").join();

    assertThat(restore(admin, options, "ann", "bob", "nobody"))
        .map(Restored::status)
        .containsExactlyInAnyOrder(
            Restored.Status.LOCKED, Restored.Status.RESTORED, Restored.Status.CONFLICT);
  }

  @Test
  void aTimeInTheFutureIsRefused() {
    RestoreOptions tomorrow = RestoreOptions.to(time.now().plus(Duration.ofDays(1)));

    assertThatIllegalArgumentException().isThrownBy(() -> restore(admin, tomorrow, "bob"));
  }
}
