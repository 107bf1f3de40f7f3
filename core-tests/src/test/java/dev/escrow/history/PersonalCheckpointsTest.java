package dev.escrow.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PersonalCheckpointsTest extends World {
  private void save(String key, String item, String... owners) {
    game.players()
        .shared(key)
        .withOwners(Set.of(owners))
        .updateAndSave(it -> Player.NEW.with(item))
        .join();
    mark();
  }

  private String exportOf(String owner) {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    admin.exportOwner(owner, json).join();
    return json.toString(UTF_8);
  }

  @Test
  void anExportHasAPersonsOwnCheckpointsAndNobodyElses() {
    save("hero", "hers-once", "ann");
    save("hero", "his-once", "bob");
    save("hero", "his-now", "bob");
    save("guild", "shared-once", "ann", "bob");
    save("guild", "shared-now", "ann", "bob");

    assertThat(exportOf("ann")).contains("hers-once").doesNotContain("his-", "shared-");
    String his = exportOf("bob");
    assertThat(his).contains("his-once", "his-now").doesNotContain("hers-", "shared-");
    admin.importFrom(() -> new ByteArrayInputStream(his.getBytes(UTF_8)), false, it -> {}).join();
  }

  @Test
  void erasingAProfileRemovesEveryCheckpointAndPart() {
    save("ann", noise(5_000), "ann");
    save("ann", "small", "ann");
    save("ann", "last", "ann");
    assertThat(checkpointItems()).hasSize(3);

    admin.erase(id("ann")).join();

    assertThat(checkpointItems()).isEmpty();
  }

  @Test
  void erasingAnOwnerReachesTheCheckpointsOfProfilesThatStay() {
    save("hero", noise(5_000), "ann");
    save("hero", "his", "bob");
    save("guild", "shared-once", "ann", "bob");
    Instant then = mark();
    save("guild", "shared-now", "ann", "bob");

    admin.eraseOwner("ann").join();

    assertThat(checkpointItems()).hasSize(1);
    assertThat(admin.viewAt(id("guild"), then).join().orElseThrow().owners())
        .containsExactly("bob");
  }

  @Test
  void aCopyThatArrivesAfterAnErasureIsNeverReadAndThenPruned() {
    save("ann", "secret", "ann");
    Instant then = mark();
    save("ann", "later", "ann");
    Item late = checkpointItems().get(0);
    admin.erase(id("ann")).join();
    cluster.table().write(late, Condition.ABSENT);
    game.update("ann", it -> it.plus(1));

    assertThat(game.players().viewAt("ann", then).join()).isEmpty();
    assertThat(exportOf("ann")).doesNotContain("secret");
    assertThat(admin.prune(Duration.ofDays(30)).join().checkpoints()).isEqualTo(1);
    assertThat(checkpointItems()).isEmpty();
  }

  @Test
  void pruningCountsFromWhenAValueWasSuperseded() {
    save("ann", noise(5_000), "ann");
    game.server().skewClock(Duration.ofDays(100));
    save("ann", "new", "ann");

    console.skewClock(Duration.ofDays(99).plus(RETENTION));
    assertThat(admin.prune(Duration.ofDays(7)).join().checkpoints()).isZero();
    console.skewClock(Duration.ofDays(100).plus(RETENTION));
    assertThat(admin.dryRun().prune(Duration.ofDays(7)).join().checkpoints()).isEqualTo(1);
    assertThat(checkpointItems()).hasSize(2);
    admin.prune(Duration.ofDays(7)).join();

    assertThat(checkpointItems()).isEmpty();
  }

  @Test
  void aFirstCheckpointIsNotPrunedBeforeItsHeadIsWritten() {
    start("older", store -> store.keepHistory(Duration.ZERO)).update("ann", it -> it.plus(1));
    Profile<Player> ann = game.players().load("ann").join();
    ann.update(it -> it.plus(1));
    Injection hold = game.server().storage().next(Step.SAVE).inject(Fault.HOLD);
    ann.save();
    time.await(hold.firstHit());

    admin.prune(Duration.ofDays(7)).join();

    assertThat(checkpointItems()).hasSize(1);
  }
}
