package dev.escrow.operations;

import static dev.escrow.operations.World.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Change;
import dev.escrow.Changes;
import dev.escrow.Profile;
import dev.escrow.ProfileStore;
import dev.escrow.TransactionEnded;
import dev.escrow.admin.Admin;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.admin.Trail;
import dev.escrow.operations.World.Gift;
import dev.escrow.operations.World.Player;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangesTest {
  private final World world = new World();
  private final World.Game game = world.game;
  private final Admin admin = world.admin;

  private void sell(String id, String seller, String buyer, String item) {
    game.sell(id, game.players().shared(seller), game.players().shared(buyer), item).join();
    world.pass(Duration.ofSeconds(1));
  }

  private static Changes changes(World of, String transaction, int party) {
    return of.admin.transaction(transaction).join().orElseThrow().parties().get(party).changes();
  }

  private static List<String> words(Changes changes) {
    return changes.list().stream()
        .map(it -> it.kind() + " " + it.path() + " " + it.after().or(it::before).orElseThrow())
        .toList();
  }

  @Test
  void anEntryAndAListenerHaveWhatMovedAndNoPlainUpdate() {
    List<TransactionEnded> heard = new ArrayList<>();
    World.Game listening = world.start("listening", it -> it.onTransactionEnded(heard::add));
    Profile<Player> alice = listening.load("alice");
    alice.update(it -> it.with("axe").with("sword").with("bow").plus(1));

    listening.sell("sale", alice, listening.load("bob"), "sword").join();
    listening.server().escrow().atomic(alice).run(tx -> tx.update(alice, it -> it.plus(1))).join();
    listening.server().escrow().atomic(alice).run(tx -> tx.abort("no")).join();
    world.pass(Duration.ofSeconds(1));

    assertThat(words(changes(world, "sale", 0)))
        .containsExactly("REPLACED /coins 131", "LEFT /items/1 \"sword\"");
    assertThat(heard.get(0).changes())
        .isEqualTo(
            Map.of(id("alice"), changes(world, "sale", 0), id("bob"), changes(world, "sale", 1)));
    assertThat(words(heard.get(1).changes().get(id("alice"))))
        .containsExactly("REPLACED /coins 132");
    assertThat(heard.get(2).changes()).isEmpty();
    assertThat(heard.toString()).doesNotContain("sword");
  }

  @Test
  void aStoreMayTurnThemOffForItsProfilesAndItsMail() {
    ProfileStore<Player> quiet =
        World.store(game.server(), "quiet")
            .recordChanges(false)
            .migration("first", it -> {}, it -> {})
            .mail(Gift.class, (it, gift) -> it)
            .build();

    game.sell("sale", quiet.shared("alice"), game.players().shared("bob"), "gem").join();
    quiet.send("alice", "gift", new Gift("cup")).join();

    assertThat(changes(world, "sale", 0))
        .isEqualTo(new Changes(Changes.Status.TURNED_OFF, 1, List.of()));
    assertThat(changes(world, "sale", 1).list()).hasSize(2);
    assertThat(changes(world, "gift", 0).status()).isEqualTo(Changes.Status.TURNED_OFF);
  }

  @Test
  void changesThatAreTooLargeAreMarkedAndASearchCountsThem() {
    sell("sale", "alice", "bob", World.noise(5_000, 1));

    assertThat(changes(world, "sale", 1).status()).isEqualTo(Changes.Status.TOO_LARGE);
    assertThat(admin.find(id("bob"), "sword").join().unsearched()).isEqualTo(1);
  }

  record Item(String id, String kind, int level, int durability, List<String> enchantments) {}

  record Hero(long coins, List<Item> inventory) {}

  @ParameterizedTest
  @ValueSource(ints = {2, 40})
  void anOrdinaryTradeWithUuidsEverywhereIsDecidedInOneWriteUnit(int enchantments) {
    List<String> enchanted =
        IntStream.range(0, enchantments).mapToObj(it -> "mending" + it).toList();
    Item sword = new Item(uuid(1), "diamond_sword", 12, 1561, enchanted);
    ProfileStore<Hero> heroes =
        game.server()
            .escrow()
            .store("heroes", Hero.class)
            .template(new Hero(125_000, List.of()))
            .build();
    List<Profile<Hero>> pair =
        new ArrayList<>(
            List.of(
                heroes.load(uuid(2), Set.of(uuid(3))).join(),
                heroes.load(uuid(4), Set.of(uuid(5))).join()));
    pair.get(0).update(it -> new Hero(it.coins(), List.of(sword)));

    for (int trade = 6; trade < 9; trade++, Collections.reverse(pair)) {
      game.server()
          .escrow()
          .atomic(pair.get(0), pair.get(1))
          .id(uuid(trade))
          .memo("diamond sword for 2,500 coins")
          .run(
              tx -> {
                tx.update(pair.get(0), it -> new Hero(it.coins() + 2_500, List.of()));
                tx.update(pair.get(1), it -> new Hero(it.coins() - 2_500, List.of(sword)));
              })
          .join();
    }

    assertThat(changes(world, uuid(8), 1).list()).map(Change::kind).contains(Change.Kind.JOINED);
    assertThat(world.items("tx#", "decision"))
        .hasSize(3)
        .allSatisfy(it -> assertThat(it.size()).isLessThanOrEqualTo(1024));
  }

  private static String uuid(int seed) {
    return new UUID(seed, seed).toString();
  }

  @Test
  void anItemIsFollowedFromOwnerToOwnerAndThroughMail() {
    game.save("alice", it -> it.with("sword\"1").with("sword\"12"));
    sell("first", "alice", "bob", "sword\"1");
    sell("other", "alice", "erin", "sword\"12");
    var bob = game.players().shared("bob");
    game.server()
        .escrow()
        .atomic(bob)
        .id("mailed")
        .run(
            tx -> {
              tx.update(bob, it -> it.without("sword\"1"));
              tx.send(game.players(), "carol", new Gift("sword\"1"));
            })
        .join();
    world.visit("carol");
    sell("last", "carol", "dave", "sword\"1");

    Trail trail = admin.follow(id("alice"), "sword\"1").join();

    assertThat(trail.entries())
        .map(it -> it.kind() == LedgerEntry.Kind.MAIL_CLAIMED ? "claimed" : it.id().orElseThrow())
        .containsExactly("last", "claimed", "mailed", "first");
    assertThat(admin.follow(id("dave"), "sword\"1").join()).isEqualTo(trail);
    assertThat(admin.find(id("alice"), "sword\"1").join().entries())
        .isEqualTo(trail.entries().subList(3, 4));
  }

  @Test
  void aPersonsExportHasTheirOwnChangesAndNobodyElses() {
    game.save("bob", it -> it.plus(7_654_221));
    sell("sale", "alice", "bob", "gem");

    for (String export :
        List.of(world.export("alice"), World.written(out -> admin.exportOwner("alice", out)))) {
      assertThat(export).contains("\"after\": 130").doesNotContain("7654321");
    }
  }

  @Test
  void aMoveKeepsThemAlsoOneProfileAtATime() {
    sell("sale", "alice", "bob", "gem");
    World whole = new World(7);
    World singly = new World(8);

    whole.importText(World.written(out -> admin.exportStore("players", out)), true);
    singly.importText(world.export("alice"), true);
    singly.importText(world.export("bob"), true);

    for (World moved : List.of(whole, singly)) {
      assertThat(List.of(changes(moved, "sale", 0), changes(moved, "sale", 1)))
          .containsExactly(changes(world, "sale", 0), changes(world, "sale", 1));
      assertThat(moved.check()).isEmpty();
    }
  }

  @Test
  void malformedChangesInAnExportAreRefused() {
    sell("sale", "alice", "bob", "gem");
    String export = world.export("bob");

    for (String bad :
        List.of(
            export.replace("JOINED", "LEFT"),
            export.replace("KEPT", "LOST"),
            export.replace("\"/coins", "\"coins"))) {
      assertThatThrownBy(() -> new World(7).importText(bad, true))
          .hasMessageContaining("not changes as an export");
    }
  }

  @Test
  void erasureRemovesTheErasedPartysAndKeepsThePartners() {
    game.save("alice", it -> it.plus(7_654_221));
    sell("sale", "alice", "bob", "gem");
    game.save("pet", it -> it.plus(7_654_221), "alice");
    sell("while-hers", "pet", "bob", "gem");
    game.save("pet", it -> it, "carol");

    admin.eraseOwner("alice").join();

    assertThat(world.items("tx#", "decision").toString()).doesNotContain("7654321");
    assertThat(admin.history(id("bob"), 9, null).join().entries())
        .hasSize(2)
        .allSatisfy(
            it ->
                assertThat(it.parties())
                    .map(party -> party.changes().status())
                    .containsExactly(Changes.Status.ABSENT, Changes.Status.KEPT));
  }
}
