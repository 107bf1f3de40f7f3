package dev.escrow.behaviour;

import static dev.escrow.AbortReason.INCOMPATIBLE_DATA;
import static dev.escrow.testing.Step.ACQUIRE;
import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.REQUEST;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.StoreBuilder;
import dev.escrow.error.EscrowException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers of different versions on one table, and imports from older storage. */
class MigrationTest extends World {
  private static void toCents(ObjectNode json) {
    json.put("coins", json.get("coins").asLong() * 100);
  }

  private Game startInCents(String name) {
    return start(name, s -> s.migration("cents", MigrationTest::toCents));
  }

  @Test
  void aMigrationRunsOnceAcrossNewOldAndNewServers() {
    given("alice", Player.of(7));
    Profile<Player> first = startInCents("new").load("alice");
    assertThat(first.get().coins()).isEqualTo(700);
    first.release().join();
    assertFails(start("old").players().load("alice"), IncompatibleDataException.class);
    assertThat(startInCents("newer").load("alice").get().coins()).isEqualTo(700);
  }

  @Test
  void aMigrationRunsOnceThoughItsServerDiesBeforeSaving() {
    given("alice", Player.of(7));
    Game doomed = startInCents("doomed");
    doomed.load("alice");
    doomed.server().kill();
    assertThat(startInCents("next").load("alice").get().coins()).isEqualTo(700);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anInterruptedTradeIsMigratedOnceWhicheverServerMadeIt(boolean migrated) {
    given("alice", Player.of(50));
    Game doomed = migrated ? startInCents("doomed") : start("doomed");
    doomed.storage().next(DECIDE).inject(Fault.CRASH_AFTER);
    doomed.pay(doomed.load("alice"), doomed.load("bob"));
    time.await(doomed.server().killed());
    Game next = startInCents("next");
    Player expected = Player.of(migrated ? 4_970 : 2_000);
    assertThat(next.view("alice")).contains(expected);
    assertThat(next.load("alice").get()).isEqualTo(expected);
  }

  @Test
  void migrationsRunInOrderAndNeverOnANewProfile() {
    given("alice", Player.of(7));
    Game game =
        start(
            "new",
            s ->
                s.migration("cents", MigrationTest::toCents)
                    .migration("gift", json -> json.put("coins", json.get("coins").asLong() + 1)));
    assertThat(game.shared("alice").updateAndSave(p -> p).join().coins()).isEqualTo(701);
    assertThat(game.load("alice").get().coins()).isEqualTo(701);
    game.load("bob").release().join();
    assertThat(game.load("bob").get()).isEqualTo(Player.NEW);
  }

  @Test
  void anotherListIsRefusedWithBothListsBeforeTheHolderIsAsked() {
    Profile<Player> alice = startInCents("new").load("alice");
    alice.update(p -> p.plus(1));
    alice.save().join();
    Game other = start("other", s -> s.migration("gems", json -> {}));
    List<Call> calls = other.storage().record();
    assertThat(assertFails(other.players().load("alice"), IncompatibleDataException.class))
        .hasMessageContainingAll("cents", "gems");
    assertThat(steps(calls)).doesNotContain(ACQUIRE, REQUEST);

    alice.release().join();
    assertThat(
            assertAborts(other.pay(other.load("bob"), other.shared("alice")), INCOMPATIBLE_DATA)
                .message())
        .contains("cents", "gems");
    assertFails(other.players().view("alice"), IncompatibleDataException.class);
  }

  @Test
  void aMigrationOrValidatorThatThrowsFailsTheLoadAndKeepsTheData() {
    given("alice", Player.of(7));
    Value data = head("alice").fields().get("data");
    Map<String, Consumer<StoreBuilder<Player>>> broken = new TreeMap<>();
    broken.put(
        "bad-migration",
        s -> s.migration("bad-migration", json -> json.remove("missing").asText()));
    broken.put("bad-rule", s -> s.validator("bad-rule", p -> 1 / (p.coins() - 7) >= 0));
    broken.forEach(
        (name, settings) -> {
          assertThat(
                  assertFails(
                      start(name, settings).players().load("alice"), InvalidDataException.class))
              .hasMessageContainingAll("alice", name);
          assertThat(head("alice").fields()).containsEntry("data", data);
          Duration mended =
              timed(
                  () -> {
                    Profile<Player> alice = start("mended").load("alice");
                    assertThat(alice.get()).isEqualTo(Player.of(7));
                    alice.release().join();
                  });
          assertThat(mended).isLessThan(Duration.ofMillis(400));
        });
  }

  record Ranked(long coins, List<String> items, int rank) {}

  @Test
  void anOlderServerKeepsWhatACompatibleMigrationAdded() {
    given("alice", Player.of(7));
    ProfileStore<Ranked> newer =
        cluster
            .start("new")
            .escrow()
            .store("players", Ranked.class)
            .template(new Ranked(0, List.of(), 0))
            .compatibleMigration("rank", json -> json.put("rank", 1))
            .build();
    newer.shared("alice").updateAndSave(r -> new Ranked(r.coins(), r.items(), r.rank() + 4)).join();

    Game old = start("old");
    Profile<Player> alice = old.load("alice");
    assertCommits(old.pay(old.load("bob"), alice));
    alice.update(p -> p.with("sword"));
    old.escrow().close();

    assertThat(newer.load("alice").join().get()).isEqualTo(new Ranked(37, List.of("sword"), 5));
  }

  @Test
  void aNewerRecordFormatIsRefusedAndKept() {
    given("alice", Player.of(7));
    overwrite(head("alice"), "format", new Value.Whole(99));
    Item before = head("alice");
    assertFails(start("a").players().load("alice"), IncompatibleDataException.class);
    assertThat(head("alice")).isEqualTo(before);
  }

  @Test
  void aProfileIsImportedOnceAndOthersGetTheTemplate() {
    List<String> asked = new ArrayList<>();
    Game game =
        start(
            "a",
            s ->
                s.firstLoad(
                    key -> {
                      asked.add(key);
                      return completedFuture(
                          key.equals("bob") ? Optional.empty() : Optional.of(Player.of(9)));
                    }));
    game.load("alice").release().join();
    assertThat(game.load("alice").get()).isEqualTo(Player.of(9));
    assertThat(game.load("bob").get()).isEqualTo(Player.NEW);
    assertThat(game.shared("carol").updateAndSave(p -> p.plus(1)).join()).isEqualTo(Player.of(10));
    assertThat(asked).containsExactly("alice", "bob", "carol");
  }

  @Test
  void aFailedImportStoresNothingAndIsTriedAgain() {
    AtomicBoolean down = new AtomicBoolean(true);
    Game game =
        start(
            "a",
            s ->
                s.firstLoad(
                    key ->
                        down.get()
                            ? failedFuture(new IllegalStateException("old database is down"))
                            : completedFuture(Optional.of(Player.of(9)))));
    assertThatThrownBy(() -> game.load("alice")).hasRootCauseMessage("old database is down");
    assertThat(game.view("alice")).isEmpty();
    pass(1);
    assertNoLocks();
    down.set(false);
    assertThat(game.load("alice").get()).isEqualTo(Player.of(9));
  }

  @Test
  void anImportThatNeverAnswersDoesNotHoldTheLockForEver() {
    Game game = start("a", s -> s.firstLoad(key -> new CompletableFuture<>()));
    assertFails(game.players().load("alice"), EscrowException.class);
    pass(1);
    assertNoLocks();
  }
}
