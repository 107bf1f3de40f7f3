package dev.escrow.operations;

import static dev.escrow.operations.World.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.admin.Admin;
import dev.escrow.admin.AmbiguousOwnerException;
import dev.escrow.admin.Erasure;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Owner;
import dev.escrow.operations.World.Game;
import dev.escrow.operations.World.Player;
import dev.escrow.storage.Item;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An owner's export or erasure takes all that is theirs, and nothing of anyone else's. */
class OwnerTest {
  private final World world = new World();
  private final Game game = world.game;
  private final Admin admin = world.admin;
  private final ProfileStore<Player> guilds = World.store(game.server(), "guilds").build();

  private String exportOf(Owner owner) {
    return World.written(out -> admin.exportOwner(owner, out));
  }

  private void deposit(String id, String memo, String member, String guild) {
    var from = game.players().shared(member);
    var to = guilds.shared(guild);
    game.server()
        .escrow()
        .atomic(from, to)
        .id(id)
        .memo(memo)
        .run(
            tx -> {
              tx.update(from, it -> it.plus(-10));
              tx.update(to, it -> it.with("from " + member));
            })
        .join();
    world.pass(Duration.ofSeconds(1));
  }

  private void found(String guild, String... members) {
    guilds.load(guild, Set.of(members)).join().release().join();
  }

  @ParameterizedTest
  @ValueSource(strings = {"42", "alice"})
  void anIdThatIsAlsoAGuildsKeyIsRefusedUntilThePlayersStoreIsNamed(String playersKey) {
    game.save(playersKey, it -> it, "42");
    deposit("deposit-42", "dues to 42", "bob", "42");
    List<Item> before = world.table();

    assertThatThrownBy(() -> admin.eraseOwner("42").join())
        .hasCauseInstanceOf(AmbiguousOwnerException.class)
        .hasMessageContainingAll("guilds/\"42\"", "players/\"" + playersKey + "\"");
    assertThatThrownBy(() -> exportOf(Owner.of("42")))
        .hasCauseInstanceOf(AmbiguousOwnerException.class);
    assertThat(world.table()).isEqualTo(before);

    assertThat(exportOf(Owner.of("42", "players"))).contains("players").doesNotContain("guilds");
    assertThat(admin.eraseOwner(Owner.of("42", "players")).join())
        .isEqualTo(new Erasure(List.of(id(playersKey)), List.of(), 0, 0));
    assertThatThrownBy(() -> admin.eraseOwner("42").join())
        .hasCauseInstanceOf(AmbiguousOwnerException.class);
    assertThat(guilds.view("42").join().orElseThrow().value().items()).containsExactly("from bob");
  }

  @Test
  void anIdThatHasNeverPlayedDoesNotEraseTheGuildWithThatKey() {
    deposit("deposit", "dues", "bob", "42");
    List<Item> before = world.table();

    assertThatThrownBy(() -> admin.eraseOwner("42").join())
        .hasCauseInstanceOf(AmbiguousOwnerException.class)
        .hasMessageContainingAll("guilds/\"42\"", "[guilds, players]");
    assertThatThrownBy(() -> exportOf(Owner.of("42")))
        .hasCauseInstanceOf(AmbiguousOwnerException.class);
    assertThat(admin.eraseOwner(Owner.of("42", "players")).join().foundNothing()).isTrue();
    assertThat(world.table()).isEqualTo(before);
  }

  @Test
  void guildsThatBelongToSeveralPeopleOrToNobodyLeaveNoDoubt() {
    game.save("42", it -> it);
    found("dragons", "42", "bob");
    found("bank");

    assertThat(admin.eraseOwner("42").join())
        .isEqualTo(
            new Erasure(List.of(id("42")), List.of(new ProfileId("guilds", "dragons")), 0, 0));
  }

  @Test
  void aPlayersKeyGivenInPlaceOfHerOwnerDoesNotEraseTheGuildWithThatKey() {
    game.save("42", it -> it, "account");
    deposit("deposit", "dues", "bob", "42");

    assertThatThrownBy(() -> admin.eraseOwner("42").join())
        .hasCauseInstanceOf(AmbiguousOwnerException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 8})
  void mailThatComesAfterAnErasureIsFoundByTheOwnerAndByNobodyElse(int daysLater) {
    game.save("alice", it -> it, "acct-7");
    admin.eraseOwner("acct-7").join();
    assertThat(world.table().toString()).doesNotContain("acct-7");
    world.mail("alice", "late", "cup");
    game.server().close();
    world.pass(Duration.ofDays(daysLater));
    admin.prune(Duration.ofDays(30)).join();

    assertThat(admin.eraseOwner("acct-8").join().foundNothing()).isTrue();
    assertThat(exportOf(Owner.of("acct-7"))).contains("cup");
    assertThat(admin.eraseOwner("acct-7").join())
        .isEqualTo(new Erasure(List.of(id("alice")), List.of(), 1, 0));

    assertThat(world.tableButTombstones().toString()).doesNotContain("alice", "late");
    assertThat(admin.eraseOwner("acct-7").join().foundNothing()).isTrue();
  }

  @Test
  void aKeyThatSomebodyElseUsesAfterAnErasureIsTheirs() {
    game.save("alice", it -> it, "acct-7");
    admin.eraseOwner("acct-7").join();
    game.load("alice", "acct-8").update(it -> it.plus(1)).join();

    admin.eraseOwner("acct-7").join();

    assertThat(game.saved("alice").coins()).isEqualTo(101);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOwnerWhoIsOnlyInAnUnsettledDraftIsErasedAndKeepsOnlyWhatCommitted(boolean committed) {
    game.save("knight", it -> it, "seller");
    Game doomed = world.start("doomed");
    Injection crash =
        doomed
            .server()
            .storage()
            .next(Step.DECIDE)
            .inject(committed ? Fault.CRASH_AFTER : Fault.CRASH_BEFORE);
    doomed.players().shared("knight").withOwners(Set.of("buyer")).redeem("order", it -> it.plus(1));
    world.reach(crash);

    admin.eraseOwner("buyer").join();

    assertThat(world.table().toString()).doesNotContain("buyer");
    assertThat(game.players().view("knight").join().isEmpty()).isEqualTo(committed);
  }

  @Test
  void aMembersExportHasHerOwnDealingsWithTheGuildAndNobodyElses() {
    game.save("alice", it -> it, "acct-a");
    game.save("bob", it -> it, "acct-b");
    found("dragons", "acct-a", "acct-b");
    deposit("hers", "her dues", "alice", "dragons");
    deposit("his", "his dues", "bob", "dragons");

    assertThat(exportOf(Owner.of("acct-a")))
        .contains("her dues", "sharedProfiles", "dragons")
        .doesNotContain("acct-b", "bob", "his dues");
  }

  @Test
  void anHeirsExportLeavesOutTheFormerOwnersTrades() {
    game.save("knight", it -> it, "seller");
    game.sell("earlier", "knight", "bob");
    game.save("knight", it -> it, "heir");
    game.sell("later", "knight", "bob");

    assertThat(exportOf(Owner.of("heir"))).contains("later").doesNotContain("earlier");
    assertThat(exportOf(Owner.of("seller"))).contains("earlier").doesNotContain("later");
  }

  @ParameterizedTest
  @CsvSource({
    "7, offer-17, orb for 70 coins, true",
    "7, offer-7, orb for 7 coins, true",
    "ann, banner, for joanna, true",
    "ann, kick-ann, ann has left, false",
    "1234567, kick-1234567, 1234567 has left, false"
  })
  void otherPeoplesTradesLoseOnlyWordsThatNameTheOwner(
      String owner, String id, String memo, boolean kept) {
    found("dragons", owner, "bob");
    deposit(id, memo, "bob", "dragons");

    admin.eraseOwner(owner).join();

    LedgerEntry entry = admin.transaction(id).join().orElseThrow();
    assertThat(List.of(entry.id().isPresent(), entry.memo().isPresent())).containsOnly(kept);
    assertThat(entry.parties()).noneMatch(party -> party.owners().contains(owner));
  }
}
