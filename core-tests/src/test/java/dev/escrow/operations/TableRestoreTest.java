package dev.escrow.operations;

import static dev.escrow.admin.Finding.Kind.INCOMPLETE_TRANSACTION;
import static dev.escrow.admin.Finding.Kind.SPLIT_TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Outcome;
import dev.escrow.Participant;
import dev.escrow.Profile;
import dev.escrow.admin.Finding;
import dev.escrow.admin.TableRestore;
import dev.escrow.internal.format.Journal;
import dev.escrow.operations.World.Player;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A backup copies each item at a moment of its own. */
class TableRestoreTest {
  private static final String ALICE = "profile#players#alice";
  private static final String BOB = "profile#players#bob";

  private final World world = new World();

  private static World restore(World from, Collection<Item> backup) {
    World restored = new World(99);
    restored.pass(
        Duration.between(restored.cluster.time().now(), from.cluster.time().now()).plusHours(1));
    backup.forEach(item -> restored.cluster.table().write(item, Condition.ABSENT));
    return restored;
  }

  /** The table as it is now, but for these partitions, which are as they were. */
  private World restore(List<Item> earlier, String... stale) {
    Predicate<Item> isStale = item -> Stream.of(stale).anyMatch(item.key().partition()::startsWith);
    return restore(
        world,
        Stream.concat(
                earlier.stream().filter(isStale), world.table().stream().filter(isStale.negate()))
            .toList());
  }

  private static List<Finding> repair(World restored, String... quantities) {
    List<Finding> found = new ArrayList<>();
    restored
        .admin
        .repair(new TableRestore(Optional.empty(), List.of(quantities)), found::add)
        .join();
    return found;
  }

  private List<Item> beforeTheSale() {
    world.game.save("alice", it -> it.with("sword"));
    world.game.save("bob", it -> it);
    return world.table();
  }

  private void sell(String id, String seller, String buyer) {
    world
        .game
        .sell(id, world.game.players().shared(seller), world.game.players().shared(buyer), "sword")
        .join();
    world.pass(Duration.ofSeconds(1));
  }

  @Test
  void aDraftWhoseRecordIsLostIsCompletedIfItsPartnerHasSettled() {
    beforeTheSale();
    Profile<Player> bob = world.game.load("bob");
    world.game.sell("sale", world.game.load("alice"), bob, "sword").join();
    bob.release().join();
    World restored = restore(List.of(), "tx#");
    List<Item> untouched = restored.table();

    assertThat(restored.check()).contains(SPLIT_TRANSACTION).doesNotContain(INCOMPLETE_TRANSACTION);
    assertThat(restored.table()).isEqualTo(untouched);
    repair(restored);

    assertThat(restored.game.saved("alice")).isEqualTo(new Player(130, List.of()));
    assertThat(restored.game.saved("bob")).isEqualTo(new Player(70, List.of("sword")));
    assertThat(restored.check()).isEmpty();
    assertThat(restored.game.sell("sale", "alice", "bob")).isInstanceOf(Outcome.Duplicate.class);
  }

  @Test
  void aRebuiltRecordStillCountsAfterOneOfItsPartiesIsErased() {
    beforeTheSale();
    sell("earlier", "carol", "bob");
    world.pass(Duration.ofSeconds(30));
    List<Item> earlier = world.table();
    sell("sale", "alice", "bob");
    World restored = restore(earlier, "tx#");
    repair(restored);

    restored.admin.eraseOwner("alice").join();

    assertThat(repair(restored)).isEmpty();
  }

  @Test
  void anErasedPlayersTradeIsNotAppliedToTheNextOwnerOfHerKey() {
    world.game.save("bob", it -> it, "first");
    sell("sale", "alice", "bob");
    List<Item> earlier = world.table();
    world.admin.eraseOwner("first").join();
    world.game.save("bob", it -> it, "second");
    World restored = restore(earlier, "tx#");

    repair(restored);

    assertThat(restored.game.saved("bob")).isEqualTo(new Player(100, List.of()));
  }

  @Test
  void aPartyThatIsSeveralTradesBehindCatchesUpFromTheirChangesOnce() {
    world.game.save("alice", it -> it.with(World.noise(200_000, 1)));
    List<Item> earlier = beforeTheSale();
    sell("first", "alice", "bob");
    sell("second", "bob", "alice");
    sell("third", "alice", "bob");
    World restored = restore(earlier, ALICE);

    assertThat(restored.check()).containsOnly(SPLIT_TRANSACTION).hasSize(3);
    repair(restored);

    assertThat(repair(restored)).isEmpty();
    assertThat(restored.game.saved("alice")).isEqualTo(world.game.saved("alice"));
    assertThat(restored.historyIds("alice")).containsExactly("third", "second", "first");
  }

  @Test
  void mailThatReachedNoInboxIsDeliveredAfterAll() {
    List<Item> earlier = beforeTheSale();
    world.mail("bob", "gift", "cup");
    World restored = restore(earlier, "inbox#");

    repair(restored);
    restored.visit("bob");

    assertThat(restored.game.saved("bob").items()).containsExactly("cup");
  }

  @Test
  void changesThatDoNotFitOnePartyAreAppliedToNoneUntilTheQuantityIsNamed() {
    List<Item> earlier = beforeTheSale();
    world.game.save("bob", it -> it.plus(5));
    sell("sale", "alice", "bob");
    World restored = restore(earlier, ALICE, BOB);

    assertThat(repair(restored))
        .map(Finding::description)
        .containsExactly(
            "players/\"alice\" lacks transaction \"sale\", which another party cannot take",
            "players/\"bob\" lacks transaction \"sale\", and change 1 does not fit the data: different");
    assertThat(restored.game.saved("alice").items()).containsExactly("sword");

    assertThat(repair(restored, "/coins")).map(Finding::kind).containsOnly(SPLIT_TRANSACTION);
    assertThat(restored.game.saved("bob")).isEqualTo(new Player(70, List.of("sword")));
  }

  @Test
  void aLostRecordWithAMissingPartyIsNamedAgainAndAgainAndItsIdStaysUsed() {
    List<Item> earlier = beforeTheSale();
    sell("sale", "alice", "bob");
    World restored = restore(earlier, ALICE, "tx#");

    for (int run = 0; run < 2; run++) {
      assertThat(repair(restored))
          .singleElement()
          .extracting(Finding::description)
          .asString()
          .contains(Journal.partitionOfTransaction("sale"), "of the 2 parties", "bob");
    }
    assertThat(restored.game.sell("sale", "alice", "bob").applied()).isFalse();
  }

  @Test
  void aProfileThatHasTradedSinceTheRestoreIsNamedAndLeftAlone() {
    List<Item> earlier = beforeTheSale();
    sell("sale", "alice", "bob");
    World restored = restore(earlier, ALICE);
    restored.game.sell("since", "alice", "carol");
    Player alice = restored.game.saved("alice");

    assertThat(repair(restored, "/coins"))
        .map(Finding::kind)
        .containsExactly(INCOMPLETE_TRANSACTION);
    assertThat(restored.game.saved("alice")).isEqualTo(alice);
  }

  @Test
  void anOldBackupIsCheckedFromItsOwnTime() {
    List<Item> earlier = beforeTheSale();
    sell("sale", "alice", "bob");
    World restored = restore(earlier, ALICE);
    restored.pass(Duration.ofDays(30));

    restored
        .admin
        .repair(new TableRestore(Optional.of(world.cluster.time().now()), List.of()), it -> {})
        .join();

    assertThat(restored.game.saved("alice").items()).isEmpty();
  }

  @Test
  void aBusyTableThatIsWholeHasNoSplit() {
    Market market = new Market(1);
    for (int round = 0; round < 20; round++) {
      List<Finding> found = new ArrayList<>();
      var repairing = market.world.admin.repair(found::add);
      while (!repairing.isDone()) {
        market.step();
      }
      repairing.join();
      assertThat(found).isEmpty();
    }
  }

  @Test
  void afterASlowCopyUnderTrafficTheTotalsAreRightOrEachSplitIsNamed() {
    int wrongBefore = 0;
    int mended = 0;
    for (int seed = 0; seed < 100; seed++) {
      Market market = new Market(seed);
      List<Item> backup = market.copySlowly(1 + seed % 12);
      World restored = restore(market.world, backup);
      Set<String> splitBefore = market.splitIn(restored);

      List<Finding> found = repair(restored);
      String unmended =
          found.stream()
              .filter(it -> !it.kind().repairable())
              .map(Finding::description)
              .collect(Collectors.joining("\n"));
      Set<String> split = market.splitIn(restored);

      assertThat(splitBefore).as("seed %d makes no new split", seed).containsAll(split);
      for (String trade : split) {
        boolean named =
            unmended.contains('"' + trade + '"')
                || unmended.contains(Journal.partitionOfTransaction(trade));
        // Nothing at all may be left of a trade. Then a later loss on one of its parties is named.
        assertThat(
                named
                    || (!market.leftATrace(trade, backup)
                        && market.parties.get(trade).stream()
                            .anyMatch(it -> unmended.contains('"' + it + '"'))))
            .as("seed %d names %s in %s", seed, trade, unmended)
            .isTrue();
      }
      if (unmended.isEmpty()) {
        assertThat(market.coinsIn(restored)).as("seed %d", seed).isEqualTo(100L * Market.PLAYERS);
        assertThat(restored.check()).as("seed %d", seed).isEmpty();
      }
      wrongBefore += splitBefore.size();
      mended += splitBefore.size() - split.size();
    }
    assertThat(mended).as("of %d splits", wrongBefore).isGreaterThan(wrongBefore / 4);
  }

  /** Players, half of them online, who pay each other. Both sides keep a stub of each trade. */
  private static final class Market {
    static final int PLAYERS = 8;

    final World world;
    final Map<String, List<String>> parties = new TreeMap<>();
    private final Random random;
    private final List<Participant<Player>> players = new ArrayList<>();

    Market(int seed) {
      world = new World(seed);
      random = new Random(seed);
      for (int at = 0; at < PLAYERS; at++) {
        world.game.save("p" + at, it -> it);
        players.add(
            at % 2 == 0 ? world.game.load("p" + at) : world.game.players().shared("p" + at));
      }
      for (int trades = 0; trades < 5; trades++) {
        step();
      }
      world.pass(Duration.ofMinutes(1));
    }

    /** Starts a trade, and lets time pass, in which that may or may not finish. */
    void step() {
      Collections.shuffle(players, random);
      Participant<Player> payer = players.get(0);
      Participant<Player> payee = players.get(1);
      String id = "trade-" + parties.size();
      int coins = 1 + random.nextInt(9);
      parties.put(id, List.of(payer.id().key(), payee.id().key()));
      world
          .game
          .server()
          .escrow()
          .atomic(payer, payee)
          .id(id)
          .run(
              tx -> {
                tx.update(payer, it -> it.plus(-coins).with(id));
                tx.update(payee, it -> it.plus(coins).with(id));
              });
      world.pass(
          Duration.ofMillis(random.nextInt(3) == 0 ? random.nextInt(20_000) : random.nextInt(30)));
    }

    /** Each key has a moment of its own, also one that does not exist yet. */
    List<Item> copySlowly(int steps) {
      Map<Key, Integer> moments = new HashMap<>();
      List<Item> backup = new ArrayList<>();
      for (int moment = 0; moment <= steps; moment++) {
        for (Item item : world.cluster.table().items()) {
          if (moments.computeIfAbsent(item.key(), key -> random.nextInt(steps + 1)) == moment) {
            backup.add(item);
          }
        }
        step();
      }
      return backup;
    }

    Set<String> splitIn(World restored) {
      Set<String> odd = new HashSet<>();
      for (int at = 0; at < PLAYERS; at++) {
        List<String> stubs = restored.game.saved("p" + at).items();
        assertThat(stubs).doesNotHaveDuplicates();
        stubs.stream().filter(it -> !odd.add(it)).forEach(odd::remove);
      }
      return odd;
    }

    long coinsIn(World restored) {
      return IntStream.range(0, PLAYERS)
          .mapToLong(at -> restored.game.saved("p" + at).coins())
          .sum();
    }

    boolean leftATrace(String trade, List<Item> backup) {
      return backup.toString().contains(Journal.partitionOfTransaction(trade));
    }
  }
}
