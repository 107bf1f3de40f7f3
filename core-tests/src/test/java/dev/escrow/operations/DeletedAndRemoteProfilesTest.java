package dev.escrow.operations;

import static dev.escrow.operations.World.id;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.EscrowBuilder;
import dev.escrow.Mailbox;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.StoreBuilder;
import dev.escrow.admin.Admin;
import dev.escrow.admin.Finding;
import dev.escrow.admin.Imported;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Overwrite;
import dev.escrow.admin.ProfileStatus;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Gift;
import dev.escrow.operations.World.Player;
import dev.escrow.storage.Value;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The operator's commands beside deletions, stateless servers, loans, taken mail and attributes.
 */
class DeletedAndRemoteProfilesTest {
  private final World world = new World();
  private final Admin admin = world.admin;
  private final Game game = world.game;

  @Test
  void aDeletedProfileShowsItsOwnersAndHistoryButNoData() {
    sellListing(game);

    ProfileStatus status = admin.show(id("listing")).join().orElseThrow();

    assertThat(status.owners()).containsExactly("seller-7");
    assertThat(status.json()).isEmpty();
    assertThat(world.historyIds("listing")).containsExactly("sale", "offer");
    assertThat(admin.transaction("sale").join().orElseThrow().kind())
        .isEqualTo(LedgerEntry.Kind.TRANSACTION);
    assertThat(world.check()).isEmpty();
  }

  @Test
  void aDeletedProfilesHistoryIsExportedWithItsOwnerAndMovesWithoutRevivingIt() {
    sellListing(game);

    String byOwner = World.written(out -> admin.exportOwner("seller-7", out));
    assertThat(byOwner).contains("\"listing\"", "\"sale\"", "\"offer\"");
    assertThat(admin.export(id("listing"), new ByteArrayOutputStream()).join()).isZero();

    World other = new World(7);
    assertThat(
            other.importing(
                World.written(out -> admin.exportStore("players", out)), Overwrite.UPDATES))
        .noneMatch(Imported::refused);
    assertThat(other.game.players().view("listing").join()).isEmpty();
    assertThat(other.admin.transaction("offer").join()).isPresent();
    assertThat(other.check()).isEmpty();
  }

  @ParameterizedTest(name = "by owner: {0}")
  @ValueSource(booleans = {false, true})
  void anErasureRemovesWhatADeletionKept(boolean byOwner) {
    sellListing(game);

    var erasure = byOwner ? admin.eraseOwner("seller-7") : admin.erase(id("listing"));

    assertThat(erasure.join().erased()).containsExactly(id("listing"));
    assertThat(admin.show(id("listing")).join()).isEmpty();
    assertThat(world.table().toString()).doesNotContain("seller-7");
    assertThat(game.saved("buyer").items()).containsExactly("sword");
    assertThat(world.check()).isEmpty();
  }

  @Test
  void anImportRevivesASoldListingOnlyIfItMayUndoTransactions() {
    offerListing(game);
    String file = world.export("listing");
    buyListing(game);

    for (Overwrite overwrite : List.of(Overwrite.NOTHING, Overwrite.UPDATES)) {
      assertThat(world.importing(file, overwrite)).isNotEmpty().allMatch(Imported::refused);
      assertThat(game.players().view("listing").join()).isEmpty();
    }
    assertThat(world.importing(file, Overwrite.TRANSACTIONS)).noneMatch(Imported::refused);
    assertThat(game.saved("listing").items()).containsExactly("sword");
    assertThat(headOf("listing")).doesNotContainKey("tombstone");
    assertThat(world.check()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"6, false, true", "8, false, false", "8, true, true"})
  void aDeletionIsPrunedAfterSevenDaysUnlessAFirstLoadWouldUndoIt(
      int days, boolean firstLoad, boolean kept) {
    sellListing(
        start(
            store ->
                firstLoad ? store.firstLoad(key -> completedFuture(Optional.empty())) : store));
    world.operator.machine().skewClock(Duration.ofDays(days));

    admin.prune(Admin.SHORTEST_RETENTION).join();

    assertThat(admin.show(id("listing")).join().isPresent()).isEqualTo(kept);
    assertThat(world.check()).isEmpty();
  }

  @Test
  void checkIsSilentAfterStatelessServers() {
    Game handler = world.start("handler", EscrowBuilder::stateless);
    sellListing(handler);
    handler.sell("first", "alice", "bob");
    handler.sell("second", "alice", "bob");
    handler.players().send("bob", "gift", new Gift("cup")).join();
    handler.server().kill();

    assertThat(world.check()).isEmpty();
    world.operator.machine().skewClock(Duration.ofDays(8));
    admin.prune(Admin.SHORTEST_RETENTION).join();
    assertThat(admin.prune(Admin.SHORTEST_RETENTION).join().stillNeeded()).isZero();
    assertThat(game.saved("alice").coins()).isEqualTo(160);
    assertThat(world.check()).isEmpty();
  }

  /** Profiles that do not exist yet are locked, and the others are written optimistically. */
  @ParameterizedTest
  @CsvSource({"PREPARE, true", "DECIDE, true", "PREPARE, false", "DECIDE, false"})
  void checkRepairAndPruneLeaveAStatelessTradeInProgressAlone(Step step, boolean exist) {
    Game handler = world.start("handler", EscrowBuilder::stateless);
    if (exist) {
      handler.sell("earlier", "alice", "bob");
    }
    Injection held = handler.server().storage().next(step).inject(Fault.HOLD);
    CompletableFuture<Outcome> trade =
        handler.sell(
            "trade",
            handler.players().shared("alice"),
            handler.players().shared("bob"),
            World.noise(40_000, 1));
    world.reach(held);
    List<Call> calls = world.operator.machine().storage().record();

    List<Finding> findings = new ArrayList<>();
    var checked = admin.check(findings::add);
    var repaired = admin.repair(findings::add);
    var pruned = admin.prune(Admin.SHORTEST_RETENTION);
    world.pass(Duration.ofMillis(200));
    held.lift();

    assertThat(trade.join()).isInstanceOf(Outcome.Committed.class);
    List.of(checked, repaired, pruned).forEach(CompletableFuture::join);
    assertThat(findings).isEmpty();
    assertThat(calls).filteredOn(call -> call.isWrite() && call.step() != Step.BEAT).isEmpty();
    assertThat(game.saved("bob").items()).contains(World.noise(40_000, 1));
  }

  @Test
  void anImportReachesAnOnlinePlayerWhoKeepsPlaying() {
    Profile<Player> alice = start(StoreBuilder::allowRemoteTransactions).load("alice");
    alice.update(it -> it.plus(1));
    alice.save().join();

    assertThat(world.importText(withCoins("alice", 500), false))
        .containsExactly(Imported.Status.WRITTEN);
    world.pass(Duration.ofSeconds(1));

    assertThat(alice.update(it -> it.plus(1)).join().coins()).isEqualTo(501);
    alice.release().join();
    assertThat(game.saved("alice").coins()).isEqualTo(501);
    assertThat(world.check()).isEmpty();
  }

  @Test
  void anImportDoesNotReplaceAnOnlinePlayersUnsavedUpdates() {
    Profile<Player> alice = start(StoreBuilder::allowRemoteTransactions).load("alice");
    alice.update(it -> it.plus(1));
    alice.save().join();
    alice.update(it -> it.with("gem"));

    assertThat(world.importText(withCoins("alice", 500), false))
        .containsExactly(Imported.Status.CHANGED);
    world.pass(Duration.ofSeconds(1));

    assertThat(alice.get()).isEqualTo(new Player(101, List.of("gem")));
  }

  @Test
  void attributesSurviveTheToolsWritesAndGoWithAnErasure() {
    Game indexed = start(store -> store.attribute("wealth", Player::coins));
    indexed.save("guild", it -> it.plus(1), "ann", "ben");
    Map.Entry<String, Value> wealth = Map.entry("wealth", new Value.Whole(101));

    indexed.load("guild");
    admin.unlock(id("guild"), true).join();
    assertThat(headOf("guild")).contains(wealth);
    admin.eraseOwner("ann").join();
    assertThat(headOf("guild")).contains(wealth);
    assertThat(world.importText(withCoins("guild", 500), false))
        .containsExactly(Imported.Status.WRITTEN);
    admin.repair(finding -> {}).join();
    assertThat(headOf("guild")).contains(wealth);

    indexed.save("guild", it -> it.plus(1));
    assertThat(headOf("guild")).containsEntry("wealth", new Value.Whole(501));
    admin.erase(id("guild")).join();
    assertThat(headOf("guild")).doesNotContainKey("wealth");
  }

  @ParameterizedTest(name = "the taker is {0}")
  @ValueSource(strings = {"alice", "zoe"})
  void anOverwriteDoesNotBringBackMailThatATransactionTook(String taker) {
    game.save("zoe", it -> it);
    world.mail("zoe", "gift", "cup");
    String file = world.export("zoe");
    Mailbox<Gift> inbox = game.players().inbox("zoe", Gift.class);
    SharedProfile<Player> profile = game.players().shared(taker);
    assertCommits(
        game.server()
            .escrow()
            .atomic(inbox, profile)
            .id("expiry")
            .run(
                tx -> {
                  tx.update(profile, it -> it.plus(1));
                  tx.take(inbox, any -> true).forEach(it -> tx.send(game.players(), "bob", it));
                }));

    assertThat(world.importing(file, Overwrite.UPDATES))
        .extracting(Imported::status)
        .containsOnly(taker.equals("zoe") ? Imported.Status.WOULD_UNDO : Imported.Status.UNCHANGED);
    assertThat(world.waitingMail("zoe")).isEmpty();
    assertThat(admin.transaction("expiry").join().orElseThrow().kind())
        .isEqualTo(LedgerEntry.Kind.TRANSACTION);
  }

  @ParameterizedTest(name = "other mail waits: {0}")
  @ValueSource(booleans = {false, true})
  void anExportHasAnItemThatAPlayerMailsToHerselfBetweenItsReads(boolean otherMail) {
    game.save("alice", it -> it.with("cup"));
    if (otherMail) {
      world.mail("alice", "gift", "hat");
    }
    Injection late =
        world
            .operator
            .machine()
            .storage()
            .every(Step.READ)
            .where(call -> !call.isInbox())
            .inject(Fault.HOLD);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    var export = admin.export(id("alice"), file);
    world.reach(late);

    SharedProfile<Player> alice = game.players().shared("alice");
    assertCommits(
        game.server()
            .escrow()
            .atomic(alice)
            .run(
                tx -> {
                  tx.update(alice, it -> it.without("cup"));
                  tx.send(alice, new Gift("cup"));
                }));
    late.lift();
    export.join();

    World.edit(
        file.toString(StandardCharsets.UTF_8),
        it -> assertThat(it.get("data") + " " + it.get("inbox")).containsOnlyOnce("cup"));
  }

  private Game start(UnaryOperator<StoreBuilder<Player>> settings) {
    TestServer server = world.cluster.start("other");
    return new Game(server, settings.apply(World.store(server, "players")).build());
  }

  private void sellListing(Game on) {
    offerListing(on);
    buyListing(on);
  }

  private void offerListing(Game on) {
    SharedProfile<Player> listing = on.players().shared("listing").withOwners(Set.of("seller-7"));
    assertCommits(
        on.server()
            .escrow()
            .atomic(listing)
            .id("offer")
            .run(tx -> tx.update(listing, it -> it.with("sword"))));
  }

  private void buyListing(Game on) {
    SharedProfile<Player> listing = on.players().existing("listing");
    SharedProfile<Player> buyer = on.players().shared("buyer");
    assertCommits(
        on.server()
            .escrow()
            .atomic(listing, buyer)
            .id("sale")
            .run(
                tx -> {
                  tx.update(buyer, it -> it.with("sword"));
                  tx.delete(listing);
                }));
  }

  private void assertCommits(CompletableFuture<Outcome> outcome) {
    assertThat(outcome.join()).isInstanceOf(Outcome.Committed.class);
    world.pass(Duration.ofSeconds(1));
  }

  private String withCoins(String key, long coins) {
    return World.edit(world.export(key), it -> it.withObject("/data").put("coins", coins));
  }

  private Map<String, Value> headOf(String key) {
    return world.items("profile#players#" + key, "head").get(0).fields();
  }
}
