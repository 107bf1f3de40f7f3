package dev.escrow.behaviour;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.AbortReason;
import dev.escrow.Mailbox;
import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.SharedProfile;
import dev.escrow.StoreBuilder;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.ProfileNotFoundException;
import dev.escrow.storage.Value;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that must exist, deletions, mail on demand and attributes, on both kinds of server. */
class ExistenceTest extends World {
  private Game server(boolean stateless, Consumer<StoreBuilder<Player>> store) {
    return Game.on(
        cluster.start(
            "server",
            builder -> {
              if (stateless) {
                builder.stateless();
              }
            }),
        store.andThen(Game::acceptPayments));
  }

  private static CompletableFuture<Outcome> delete(Game on, String key) {
    SharedProfile<Player> profile = on.existing(key);
    return on.escrow().atomic(profile).run(tx -> tx.delete(profile));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTypoIsNoPlayerAndCostsNoWrite(boolean stateless) {
    Game game = server(stateless, store -> {});

    assertFails(
        game.existing("typo").updateAndSave(player -> player.plus(-1)),
        ProfileNotFoundException.class);
    assertAborts(game.existing("typo").redeem("receipt", player -> player), AbortReason.NOT_FOUND);
    assertThat(items("head")).isEmpty();
    assertAborts(game.existing("typo").send("gift", new Payment(1)), AbortReason.NOT_FOUND);

    game.shared("typo").updateAndSave(player -> player).join();
    assertCommits(game.existing("typo").send("gift", new Payment(1)));
  }

  @Test
  void anUpdateAfterADeletionKeepsWhatTheBodyHadChanged() {
    given("chest", Player.of(0, "sword"));
    Game game = start("game");
    SharedProfile<Player> chest = game.existing("chest");

    assertCommits(
        game.escrow()
            .atomic(chest)
            .run(
                tx -> {
                  tx.update(chest, it -> it.without("sword"));
                  tx.delete(chest);
                  tx.update(chest, it -> it.plus(5));
                }));

    assertThat(stored("chest")).isEqualTo(Player.of(5));
  }

  @Test
  void deletingAKeyWithNoDataCreatesNothingWhateverItsOwners() {
    Game game = start("game");
    SharedProfile<Player> chest = game.shared("chest").withOwners(Set.of("ann"));

    assertCommits(game.escrow().atomic(chest).run(tx -> tx.delete(chest)));

    assertThat(game.view("chest")).isEmpty();
  }

  record PlayerWithGems(long coins, List<String> items, long gems) {}

  @Test
  void anOlderServerDoesNotDeleteWhatItCannotSeeAndStillRecognisesARetry() {
    given("parcel", Player.NEW);
    Game older = start("older");
    SharedProfile<Player> old = older.shared("parcel");
    Supplier<CompletableFuture<Outcome>> open =
        () -> older.escrow().atomic(old).id("open").run(tx -> tx.delete(old));
    assertCommits(open.get());
    SharedProfile<PlayerWithGems> parcel =
        cluster
            .start("newer")
            .escrow()
            .store("players", PlayerWithGems.class)
            .template(new PlayerWithGems(0, List.of(), 0))
            .compatibleMigration("gems", json -> json.put("gems", 0))
            .build()
            .shared("parcel");
    parcel.updateAndSave(it -> new PlayerWithGems(10, List.of(), 50)).join();

    assertAborts(delete(older, "parcel"), AbortReason.INCOMPATIBLE_DATA);
    assertDuplicate(open.get());

    assertThat(parcel.updateAndSave(it -> it).join().gems()).isEqualTo(50);
  }

  @Test
  void aKeyThatWasMadeAfterThisServerLostItsLockIsNotReportedMissing() {
    Game east = start("east");
    Injection slow = east.storage().next(Step.ACQUIRE).inject(Fault.HOLD_REPLY);
    SharedProfile<Player> guild = east.shared("guild");
    east.escrow().atomic(guild).run(tx -> tx.abort("only looking"));
    time.await(slow.firstHit());
    operator(Duration.ZERO).unlock(guild.id(), true).join();
    given("guild", Player.of(500));
    SharedProfile<Player> existing = east.existing("guild");
    CompletableFuture<Outcome> deposit =
        east.escrow().atomic(existing).run(tx -> tx.update(existing, it -> it.plus(1)));
    slow.lift();

    assertAborts(deposit, AbortReason.LOCK_LOST);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSaleDeletesItsListingAndARetryIsADuplicate(boolean stateless) {
    given("listing", Player.of(0, "sword", Player.noise(1, 20_000)));
    Game game = server(stateless, store -> {});
    SharedProfile<Player> buyer = game.shared("bob");
    SharedProfile<Player> listing = game.shared("listing");
    Function<String, CompletableFuture<Outcome>> buy =
        id ->
            game.escrow()
                .atomic(buyer, listing)
                .id(id)
                .run(
                    tx -> {
                      if (!tx.exists(listing)) {
                        tx.abort("sold");
                      }
                      tx.update(buyer, player -> player.with(tx.get(listing).items().get(0)));
                      tx.delete(listing);
                    });

    assertCommits(buy.apply("first"));
    pass(1);

    assertThat(head("listing").fields())
        .containsKeys("tombstone", "owners", "last")
        .doesNotContainKeys("data", "pending");
    assertThat(items("chunk#")).isEmpty();
    assertThat(game.players().keys().join().keys()).containsExactly("bob");
    assertDuplicate(buy.apply("first"));
    assertAborts(buy.apply("second"), AbortReason.DECLINED);
    assertThat(stored("bob").items()).containsExactly("sword");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aProfileWithMailIsDeletedOnlyOnceThatIsClaimed(boolean stateless) {
    given("bob", Player.of(5));
    Game game = server(stateless, store -> {});
    assertCommits(game.players().send("bob", "gift", new Payment(7)));

    assertAborts(delete(game, "bob"), AbortReason.INBOX_NOT_EMPTY);
    assertThat(game.existing("bob").claimMail().join()).isEqualTo(1);
    assertThat(game.existing("bob").claimMail().join()).isZero();
    assertThat(stored("bob").coins()).isEqualTo(12);
    assertCommits(delete(game, "bob"));

    assertAborts(game.existing("bob").send("late", new Payment(1)), AbortReason.NOT_FOUND);
    assertThat(game.shared("bob").updateAndSave(player -> player.plus(1)).join().coins())
        .isEqualTo(101);
  }

  @Test
  void aFirstLoadDoesNotBringADeletedProfileBack() {
    Game game =
        server(false, store -> store.firstLoad(key -> completedFuture(Optional.of(Player.of(9)))));
    assertCommits(delete(game, "bob"));

    assertAborts(delete(game, "bob"), AbortReason.NOT_FOUND);
    assertThat(game.load("bob").get()).isEqualTo(Player.NEW);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void expiredMailIsTakenAndReturned(boolean stateless) {
    Game game = server(stateless, store -> {});
    assertCommits(game.players().send("zoe", "old", new Payment(7)));
    assertCommits(game.players().send("zoe", "new", new Payment(8)));
    Mailbox<Payment> inbox = game.players().inbox("zoe", Payment.class);

    assertCommits(
        game.escrow()
            .atomic(inbox)
            .id("expiry")
            .run(
                tx -> {
                  assertThat(tx.get(inbox)).containsExactly(new Payment(7), new Payment(8));
                  tx.take(inbox, payment -> payment.coins() == 7)
                      .forEach(payment -> tx.send(game.players(), "alice", payment));
                }));

    game.shared("zoe").claimMail().join();
    game.shared("alice").claimMail().join();
    assertThat(List.of(stored("zoe").coins(), stored("alice").coins())).containsExactly(108L, 107L);
  }

  @Test
  void aMessageThatIsClaimedWhileABodyTakesItIsNotReturnedAsWell() {
    Game game = server(false, store -> {});
    assertCommits(game.players().send("zoe", "old", new Payment(7)));
    pass(1);
    Mailbox<Payment> inbox = game.players().inbox("zoe", Payment.class);
    Held<Outcome> expiry =
        holdAt(
            game,
            Step.ACQUIRE,
            () -> game.escrow().atomic(inbox).run(tx -> tx.take(inbox, any -> true)));

    assertThat(start("other").shared("zoe").claimMail().join()).isEqualTo(1);
    expiry.hold().lift();

    assertAborts(expiry.result(), AbortReason.BUSY);
  }

  @Test
  void aSessionClaimsOnDemand() {
    Game game = server(false, store -> {});
    Profile<Player> bob = game.load("bob");
    pass(1);
    assertCommits(start("other").players().send("bob", "gift", new Payment(7)));

    assertThat(bob.claimMail().join()).isEqualTo(1);
    assertThat(bob.get().coins()).isEqualTo(107);
  }

  @ParameterizedTest
  @ValueSource(strings = {"session", "shared", "stateless"})
  void anAttributeShowsOnlyCommittedValuesAndShowsThemAtOnce(String kind) {
    Game game =
        server(
            kind.equals("stateless"),
            store ->
                store
                    .attribute("wealth", Player::coins)
                    .attribute("best", it -> it.items().stream().findFirst().orElse(null)));
    List.of("alice", "bob").forEach(key -> game.shared(key).updateAndSave(player -> player).join());
    Participant<Player> bob = kind.equals("session") ? game.load("bob") : game.shared("bob");

    Held<Outcome> trade = holdAt(game, Step.DECIDE, () -> game.pay(game.shared("alice"), bob));
    assertThat(head("bob").fields())
        .containsEntry("wealth", new Value.Whole(100))
        .doesNotContainKey("best");
    trade.finish();
    time.advance(Duration.ofMillis(kind.equals("stateless") ? 0 : 100));

    assertThat(head("bob").fields()).containsEntry("wealth", new Value.Whole(130));
    assertCommits(delete(game, "alice"));
    pass(1);
    assertThat(head("alice").fields()).doesNotContainKey("wealth");
  }

  @Test
  void anUnfitAttributeIsRefusedWithItsDraft() {
    Game game =
        server(
            false,
            store -> store.attribute("best", it -> it.items().stream().findFirst().orElse(null)));

    assertThat(
            assertFails(
                game.load("bob").update(player -> player.with("")), InvalidDataException.class))
        .hasMessageContaining("best");
    assertThatThrownBy(() -> server(false, store -> store.attribute("lock", Player::coins)))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> server(false, store -> store.attribute("all", Player::items)))
        .isInstanceOf(InvalidDataException.class);
  }

  @Test
  void aValueThatWasUnfitBeforeTheAttributeExistedLocksNobodyOut() {
    given("bob", Player.of(1, ""));
    Game game =
        server(
            false,
            store -> store.attribute("best", it -> it.items().stream().findFirst().orElse(null)));

    assertThat(game.shared("bob").updateAndSave(player -> player.plus(1)).join().coins())
        .isEqualTo(2);
    assertThat(head("bob").fields()).doesNotContainKey("best");
  }
}
