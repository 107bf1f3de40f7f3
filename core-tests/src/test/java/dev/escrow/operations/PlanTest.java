package dev.escrow.operations;

import static dev.escrow.admin.Imported.Status.CHANGED;
import static dev.escrow.admin.Imported.Status.LOCKED;
import static dev.escrow.admin.Imported.Status.UNCHANGED;
import static dev.escrow.admin.Imported.Status.WRITTEN;
import static dev.escrow.operations.World.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Profile;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Erasure;
import dev.escrow.admin.ErasurePlan;
import dev.escrow.admin.ImportPlan;
import dev.escrow.admin.Imported;
import dev.escrow.admin.Overwrite;
import dev.escrow.admin.Owner;
import dev.escrow.admin.UnlockPlan;
import dev.escrow.admin.Unlocked;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Player;
import dev.escrow.storage.Item;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A confirmation covers only what its plan showed. */
class PlanTest {
  private final World world = new World();
  private final Game game = world.game;
  private final Admin admin = world.admin;

  private String editedExport() {
    game.save("alice", it -> it.with("gem"));
    return world.export("alice").replace(": 100", ": 999");
  }

  private static List<Imported.Status> apply(ImportPlan plan) {
    List<Imported.Status> results = new ArrayList<>();
    plan.apply(it -> results.add(it.status())).join();
    return results;
  }

  @Test
  void anImportPlanWritesNothingUntilItIsApplied() {
    String edited = editedExport();
    List<Item> before = world.table();
    List<Imported> preview = new ArrayList<>();

    ImportPlan plan = admin.planImport(World.file(edited), Overwrite.NOTHING, preview::add).join();

    assertThat(world.table()).isEqualTo(before);
    assertThat(preview.get(0).changes()).containsExactly("data.coins: 100 -> 999");
    world.visit("alice");
    assertThat(apply(plan)).containsExactly(WRITTEN);
    assertThat(apply(plan)).containsExactly(UNCHANGED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anImportPlanUndoesNothingThatCameAfterIt(boolean byTrade) {
    ImportPlan plan =
        admin.planImport(World.file(editedExport()), Overwrite.TRANSACTIONS, it -> {}).join();
    if (byTrade) {
      game.sell("sale", "alice", "bob");
    } else {
      game.save("alice", it -> it.plus(30));
    }

    assertThat(apply(plan)).containsExactly(CHANGED);
    assertThat(game.saved("alice").coins()).isEqualTo(130);
  }

  @Test
  void aProfileThatThePreviewRefusedStaysRefused() {
    String edited = editedExport();
    Profile<Player> alice = game.load("alice");
    ImportPlan plan = admin.planImport(World.file(edited), Overwrite.UPDATES, it -> {}).join();
    alice.release().join();

    assertThat(apply(plan)).containsExactly(LOCKED);
    assertThat(game.saved("alice").coins()).isEqualTo(100);
  }

  @Test
  void aFileThatIsSavedAgainAfterThePreviewIsRefused() {
    AtomicReference<String> text = new AtomicReference<>(editedExport());
    ImportPlan plan =
        admin.planImport(() -> World.file(text.get()).call(), Overwrite.NOTHING, it -> {}).join();
    text.set(text.get().replace("999", "5"));

    assertThatThrownBy(() -> apply(plan)).hasMessageContaining("file has changed");
    assertThat(game.saved("alice").coins()).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aForcedUnlockSparesASessionThatBeganAfterThePlan(boolean wasLocked) {
    game.save("alice", it -> it);
    if (wasLocked) {
      Game doomed = world.start("doomed");
      doomed.load("alice");
      doomed.server().kill();
    }
    UnlockPlan plan = admin.planUnlock(id("alice"), true).join();
    Profile<Player> healthy = game.load("alice");
    healthy.update(it -> it.plus(1)).join();

    assertThat(plan.apply().join()).isEqualTo(Unlocked.CHANGED);

    healthy.release().join();
    assertThat(game.saved("alice").coins()).isEqualTo(101);
  }

  @Test
  void anUnlockPlanNamesTheHolderAndTakesThatLock() {
    game.load("alice");
    UnlockPlan plan = admin.planUnlock(id("alice"), true).join();

    assertThat(plan.holder()).contains(game.server().escrow().serverId());
    assertThat(plan.preview().join()).isEqualTo(Unlocked.TAKEN);
    assertThat(admin.show(id("alice")).join().orElseThrow().holder()).isPresent();
    assertThat(plan.apply().join()).isEqualTo(Unlocked.TAKEN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"trade", "new owner", "others leave"})
  void anErasurePlanDoesNothingOnceAProfileHasChanged(String change) {
    game.save("knight", it -> it.with("gem"), "account");
    game.save("bank", it -> it, "account", "bob");
    ErasurePlan plan = admin.planEraseOwner(Owner.of("account")).join();
    switch (change) {
      case "trade" -> game.sell("sale", "bob", "knight");
      case "new owner" -> game.save("knight", it -> it, "heir");
      default -> game.save("bank", it -> it, "account");
    }
    world.pass(Duration.ofSeconds(1));
    List<Item> before = world.table();

    Erasure done = plan.apply().join();

    assertThat(done.changed())
        .containsExactly(id(change.equals("others leave") ? "bank" : "knight"));
    assertThat(world.table()).isEqualTo(before);
  }

  @Test
  void anErasurePlanReportsAProfileThatItDidNotShowAndLeavesIt() {
    game.save("knight", it -> it, "account");
    game.save("bank", it -> it, "account", "bob");
    ErasurePlan plan = admin.planEraseOwner(Owner.of("account")).join();
    game.save("mage", it -> it.plus(1), "account");
    game.sell("guild-business", "bank", "bob");

    Erasure done = plan.apply().join();

    assertThat(done.erased()).containsExactly(id("knight"));
    assertThat(done.disowned()).containsExactly(id("bank"));
    assertThat(done.changed()).containsExactly(id("mage"));
    assertThat(game.saved("mage").coins()).isEqualTo(101);
  }

  @Test
  void anErasureThatAHolderBlocksStillListsWhatItDid() {
    game.save("knight", it -> it, "account");
    game.save("bank", it -> it, "account", "bob");
    game.load("bank");
    game.server().storage().every(Step.POLL).inject(Fault.THROTTLE);

    Erasure done = admin.planEraseOwner(Owner.of("account")).join().apply().join();

    assertThat(done.erased()).containsExactly(id("knight"));
    assertThat(done.locked()).containsExactly(id("bank"));
  }
}
