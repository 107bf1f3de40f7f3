package dev.escrow.behaviour;

import static dev.escrow.testing.Step.DECIDE;
import static dev.escrow.testing.Step.WRITE_CHUNK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.AbortReason;
import dev.escrow.Outcome;
import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.StorageFailedException;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Journal;
import dev.escrow.internal.format.Link;
import dev.escrow.internal.format.Payload;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import dev.escrow.testing.Call;
import dev.escrow.testing.Fault;
import dev.escrow.testing.Injection;
import dev.escrow.testing.Step;
import dev.escrow.testing.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large profile that changes a little at a time, and the stack of layers that it becomes. */
class LayersTest extends World {
  private static final int ITEM = 100;
  private static final Address ALICE = Address.profile(new ProfileId("players", "alice"));

  private final Game a = start("a");
  private final Random random = new Random(1);

  private Player owning(int items) {
    return new Player(
        1000, Stream.generate(() -> Player.noise(random.nextLong(), ITEM)).limit(items).toList());
  }

  private UnaryOperator<Player> replacing(int count) {
    return player -> {
      List<String> items = new ArrayList<>(player.items());
      for (int i = 0; i < count; i++) {
        items.set(random.nextInt(items.size()), Player.noise(random.nextLong(), ITEM));
      }
      return new Player(player.coins() + 1, items);
    };
  }

  private Player shuffled(Player player) {
    List<String> items = new ArrayList<>(player.items());
    Collections.shuffle(items, random);
    return new Player(player.coins(), items);
  }

  private Profile<Player> aliceOwning(int items) {
    given("alice", owning(items));
    return a.load("alice");
  }

  private void save(Profile<Player> profile, int times, UnaryOperator<Player> change) {
    for (int i = 0; i < times; i++) {
      profile.update(change).join();
      profile.save().join();
    }
  }

  /** Everything that the saves write or delete. */
  private double unitsPerSave(Profile<Player> profile, int times, UnaryOperator<Player> change) {
    Usage before = cluster.usage();
    save(profile, times, change);
    return cluster.usage().minus(before).writeUnits() / (double) times;
  }

  private Payload payload() {
    return Head.parse(ALICE, head("alice")).content().data();
  }

  private int layers() {
    return payload().layers().stream().mapToInt(Payload.Run::count).sum();
  }

  private void assertWholeAndTidy(Profile<Player> alice) {
    Player expected = alice.get();
    alice.release().join();
    pass(1);
    assertThat(stored("alice")).isEqualTo(expected);
    assertNoGarbage();
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 1_000, 10_000})
  void aSaveCostsTheSameAtAnySizeAndWaitsForOneRoundTrip(int items) {
    Profile<Player> alice = aliceOwning(items);
    a.storage().latency(Duration.ofMillis(10));
    long start = time.nanoTime();

    assertThat(unitsPerSave(alice, 200, replacing(1))).isLessThan(1.6);

    assertThat(Duration.ofNanos(time.nanoTime() - start)).isLessThan(Duration.ofMillis(2_020));
    assertWholeAndTidy(alice);
  }

  @Test
  void anAbortedFirstTradeKeepsTheChunksThatAFailedFirstSaveLeftToBuildOn() {
    String relic = Player.noise(1, 8_000);
    Game game = start("large-template", store -> store.template(Player.of(100, relic)));
    Profile<Player> ann = game.load("ann");
    Profile<Player> ben = game.load("ben");
    Injection outage = game.storage().every(Step.SAVE).inject(Fault.THROTTLE);
    assertFails(ann.save(), StorageFailedException.class);
    outage.lift();
    game.storage().next(Step.PREPARE).of("ben").inject(Fault.DENY);
    assertAborts(
        game.escrow()
            .atomic(ann, ben)
            .run(
                tx -> {
                  tx.update(ann, it -> it.without(relic));
                  tx.update(ben, it -> it.with(relic));
                }),
        AbortReason.STORAGE_FAILED);
    pass(1);

    assertCommits(game.pay(ben, ann));
    ann.release().join();

    assertThat(stored("ann")).isEqualTo(Player.of(130, relic));
  }

  @Test
  void scatteredChangesCostByWhatChanged() {
    Profile<Player> alice = aliceOwning(2_000);
    assertThat(unitsPerSave(alice, 40, replacing(20))).isLessThan(10);
    assertWholeAndTidy(alice);
  }

  @Test
  void sortingBeforeEverySaveCostsAFewBytesAnItemAndSealsNothingInVain() {
    Profile<Player> alice = aliceOwning(500);
    save(alice, 3, this::shuffled);
    assertThat(unitsPerSave(alice, 30, this::shuffled)).isLessThanOrEqualTo(3);
    assertWholeAndTidy(alice);
  }

  @Test
  void savesAreCheapAgainRightAfterOneSort() {
    Profile<Player> alice = aliceOwning(2_000);
    save(alice, 1, this::shuffled);
    save(alice, 1, player -> player.plus(1));
    assertThat(head("alice").size()).isLessThan(1_024);
  }

  @Test
  void aLongSessionKeepsItsStackShallowAndAtMostTwiceItsData() {
    Profile<Player> alice = aliceOwning(1_500);
    int fresh = items("chunk#").stream().mapToInt(Item::size).sum();
    List<Integer> depths = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      save(alice, 1, replacing(4));
      depths.add(layers());
      assertThat(payload().chunks()).isOne();
      assertThat(namedBytes()).isLessThan(2 * (fresh + 4_096));
    }
    assertThat(Collections.max(depths)).isBetween(100, 128);
    assertWholeAndTidy(alice);
  }

  private int namedBytes() {
    return payload().chunkKeys(ALICE).stream()
        .mapToInt(key -> cluster.table().read(key).join().orElseThrow().size())
        .sum();
  }

  @Test
  void briefHoldersSealBeforeTheyWriteAndMergeEachOthersLayers() {
    Player expected = owning(1_000);
    given("alice", expected);
    List<Game> servers = List.of(a, start("b"));
    for (int i = 0; i < 300; i++) {
      Player next = replacing(1).apply(expected);
      servers.get(i % 2).shared("alice").updateAndSave(player -> next).join();
      expected = next;
      assertThat(head("alice").size()).isLessThanOrEqualTo(1_024);
      assertThat(payload().layers()).hasSizeLessThan(10);
    }
    pass(1);
    assertThat(cluster.usage(WRITE_CHUNK).requests()).isBetween(20L, 50L);
    assertThat(stored("alice")).isEqualTo(expected);
    assertNoGarbage();
  }

  @Test
  void aLateLayerIsDroppedIfItsStackWasReplacedMeanwhile() {
    Profile<Player> alice = aliceOwning(1_000);
    Player early = alice.get();
    Injection late = a.storage().next(WRITE_CHUNK).inject(Fault.HOLD);
    save(alice, 12, replacing(1));
    assertThat(late.hits()).isOne();
    save(alice, 1, player -> owning(1_000));
    pass(1);
    late.lift();
    pass(1);

    save(alice, 1, player -> early);

    assertWholeAndTidy(alice);
  }

  @Test
  void theLayerOfAnAbortedDraftLendsItsKeyToNoOther() {
    Profile<Player> alice = aliceOwning(5_000);
    List<Call> calls = a.storage().record();
    save(alice, 12, replacing(1));
    Injection refusal = a.storage().next(DECIDE).inject(Fault.HOLD);
    var outcome = a.escrow().atomic(alice).id("loot").run(tx -> tx.update(alice, replacing(1_200)));
    time.await(refusal.firstHit());
    Link link = Head.parse(ALICE, head("alice")).content().pending().link();
    cluster.table().decide(Journal.ruleOut(link, 1, Instant.EPOCH)).join();
    refusal.lift();
    assertThat(outcome.join()).isInstanceOf(Outcome.Aborted.class);

    save(alice, 24, replacing(1));

    assertThat(calls)
        .filteredOn(call -> call.step() == WRITE_CHUNK)
        .extracting(Call::key)
        .hasSizeGreaterThan(3)
        .doesNotHaveDuplicates();
    assertWholeAndTidy(alice);
  }

  @Test
  void layersOutOfOrderAreReported() {
    Profile<Player> alice = aliceOwning(1_000);
    save(alice, 30, replacing(1));
    alice.release().join();
    String run = "chunk#" + payload().layers().get(0).id();
    Item first = items(run + "#0").get(0);
    Item second = items(run + "#1").get(0);
    overwrite(first, "bytes", second.fields().get("bytes"));

    assertFails(a.players().load("alice"), CorruptDataException.class);

    cluster.table().write(first, Condition.exactly(first.version())).join();
    assertThat(a.load("alice").get().coins()).isEqualTo(1030);
  }

  @Test
  void aListOfLayersThatIsCutShortIsReported() {
    Profile<Player> alice = aliceOwning(1_000);
    save(alice, 30, replacing(1));
    alice.release().join();
    var data = new HashMap<>(((Value.Fields) head("alice").fields().get("data")).fields());
    data.put("layers", new Value.Bytes(new byte[9]));
    overwrite(head("alice"), "data", new Value.Fields(data));

    assertThat(assertFails(a.players().view("alice"), CorruptDataException.class))
        .hasMessageContaining("layers");
  }
}
