package dev.escrow.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.escrow.Profile;
import dev.escrow.ProfileView;
import dev.escrow.SharedProfile;
import dev.escrow.StoreBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CheckpointTest extends World {
  private static final Duration TWO_WEEKS = Duration.ofDays(14);

  private final Game game = start("game", store -> store.keepHistory(TWO_WEEKS));

  @Test
  void aViewShowsTheValueThatEachSessionLeft() {
    Instant before = mark();
    List<Instant> times = new ArrayList<>();
    for (int day = 1; day <= 3; day++) {
      Profile<Player> bob = game.load("bob");
      bob.update(p -> p.plus(1));
      bob.save().join();
      bob.update(p -> p.plus(9));
      bob.release().join();
      times.add(mark());
      time.advance(Duration.ofHours(2));
    }

    assertThat(at(before)).isEmpty();
    assertThat(times).map(it -> at(it).orElseThrow().coins()).containsExactly(110L, 120L, 130L);
  }

  @Test
  void aBusyProfileIsCopiedOnceAnInterval() {
    set(0);
    for (int minute = 1; minute <= 150; minute++) {
      pass(60);
      set(minute);
    }

    assertThat(items("at#")).hasSize(3);
    assertThat(at(time.now().minusSeconds(600)).orElseThrow().coins()).isBetween(80L, 140L);
  }

  @Test
  void theResultOfARestoreIsCopiedHoweverSoonItIsReplaced() {
    set(1);
    Instant good = mark();
    time.advance(Duration.ofHours(2));
    set(2);
    assertCommits(game.players().restore("bob", good).join().apply());
    Instant restored = mark();

    set(4);

    assertThat(at(restored).orElseThrow().coins()).isEqualTo(1);
  }

  @Test
  void aSessionThatChangesNothingTakesNoCheckpoint() {
    set(1);
    time.advance(Duration.ofHours(2));

    game.load("bob").release().join();

    assertThat(items("at#")).isEmpty();
  }

  @Test
  void theDataIsCopiedAsItWasBeforeAMigrationIsSaved() {
    set(1);
    set(2);
    Instant beforeTheDeploy = mark();
    Game broken =
        start("broken", it -> it.keepHistory(TWO_WEEKS).migration("m", j -> j.put("coins", 0)));

    broken.load("bob").release().join();

    assertThat(at(beforeTheDeploy)).contains(Player.of(2));
  }

  @Test
  void aServerWithoutTheSettingKeepsTheHistoryUntilItIsToldToStop() {
    set(1);
    Instant first = mark();

    start("forgetful").shared("bob").updateAndSave(p -> p.plus(1)).join();
    assertThat(at(first)).contains(Player.of(1));

    Game stopping = start("stopping", store -> store.keepHistory(Duration.ZERO));
    stopping.shared("bob").updateAndSave(p -> p.plus(1)).join();
    assertThat(head("bob").fields()).doesNotContainKey("history");
  }

  @Test
  void aValueOfSeveralPartsComesBackWhole() {
    Player large = Player.of(1, Player.noise(1, 1_200_000));
    game.shared("bob").updateAndSave(p -> large).join();
    Instant then = mark();
    set(2);

    assertThat(items("part#")).hasSizeGreaterThan(1);
    assertThat(at(then)).contains(large);
  }

  @Test
  void aTransactionWithNoIdIsInTheLedgerAndAnUpdateIsNot() {
    set(1);
    set(2);
    assertThat(items("decision")).isEmpty();

    SharedProfile<Player> bob = game.shared("bob");
    assertCommits(game.escrow().atomic(bob).run(tx -> tx.update(bob, p -> p.plus(1))));

    assertThat(items("decision")).hasSize(1);
  }

  @Test
  void settingsThatMakeNoSenseAreRefused() {
    StoreBuilder<Player> store = game.escrow().store("others", Player.class);

    assertThatIllegalArgumentException().isThrownBy(() -> store.keepHistory(TWO_WEEKS.negated()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.keepHistory(TWO_WEEKS, Duration.ZERO));
  }

  private void set(long coins) {
    game.shared("bob").updateAndSave(p -> Player.of(coins)).join();
  }

  private Instant mark() {
    pass(1);
    Instant now = time.now();
    pass(1);
    return now;
  }

  private Optional<Player> at(Instant then) {
    return game.players().viewAt("bob", then).join().map(ProfileView::value);
  }
}
