package dev.escrow.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Profile;
import dev.escrow.ProfileId;
import dev.escrow.ProfileStore;
import dev.escrow.admin.Admin;
import dev.escrow.testing.Step;
import dev.escrow.testing.TestCluster;
import dev.escrow.testing.TestServer;
import dev.escrow.testing.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HistoryCostTest {
  private static final int HOURS = 3;
  private static final int SAVES_PER_HOUR = 120;

  /** As many as make 64 KB of JSON. */
  private static final int ITEMS = 413;

  /** An item as the benchmarks have them. */
  record Gear(
      String id, String kind, int level, int durability, long acquired, List<Affix> affixes) {}

  record Affix(String name, int power) {}

  record Hero(long coins, List<Gear> items) {}

  /** What a player's hours cost, with the deletion of every checkpoint that they left. */
  private record Bill(long writeUnits, long readUnitsOfALoad, int bytes) {}

  @Test
  void historyAddsAtMost35WriteUnitsToA64KbPlayerHourAndNothingToALoad() {
    Bill without = play(Duration.ZERO);
    Bill with = play(Duration.ofDays(14));

    assertThat(with.bytes).isGreaterThanOrEqualTo(64 * 1024);
    assertThat(with.writeUnits - without.writeUnits).isBetween(1L, 35L * HOURS);
    assertThat(with.readUnitsOfALoad).isLessThanOrEqualTo(without.readUnitsOfALoad);
  }

  private static Bill play(Duration retention) {
    TestCluster cluster = TestCluster.withSeed(3);
    Random random = new Random(3);
    List<Gear> gear = Stream.generate(() -> roll(random)).limit(ITEMS).toList();
    ProfileStore<Hero> heroes =
        cluster
            .start("game")
            .escrow()
            .store("heroes", Hero.class)
            .template(new Hero(0, List.of()))
            .keepHistory(retention)
            .build();
    heroes.shared("ann").updateAndSave(none -> new Hero(0, gear)).join();
    Usage start = cluster.usage();
    for (int hour = 0; hour < HOURS; hour++) {
      Profile<Hero> ann = heroes.load("ann").join();
      for (int save = 0; save < SAVES_PER_HOUR; save++) {
        ann.update(it -> worn(it, random));
        ann.save().join();
        cluster.time().advance(Duration.ofHours(1).dividedBy(SAVES_PER_HOUR));
      }
      ann.release().join();
    }
    TestServer console = cluster.start("operator");
    console.skewClock(Duration.ofDays(15));
    Admin admin = World.operatorOn(console, 1);
    assertThat(admin.dryRun().prune(Duration.ofDays(7)).join().checkpoints())
        .isEqualTo(retention.isZero() ? 0 : HOURS);
    Usage beforeLoad = cluster.usage(Step.READ, Step.OTHER);
    heroes.load("ann").join().release().join();
    long load = cluster.usage(Step.READ, Step.OTHER).minus(beforeLoad).readUnits();
    admin.prune(Duration.ofDays(7)).join();
    long beats = cluster.usage(Step.BEAT).writeUnits();
    return new Bill(
        cluster.usage().minus(start).writeUnits() - beats,
        load,
        admin.show(new ProfileId("heroes", "ann")).join().orElseThrow().bytes());
  }

  private static Gear roll(Random random) {
    Supplier<Affix> affix =
        () ->
            new Affix(
                pick("sharpness haste fortune thorns frost leech warding", random),
                random.nextInt(10));
    return new Gear(
        new UUID(random.nextLong(), random.nextLong()).toString(),
        pick("iron oak bone silver obsidian leather mithril copper silk", random)
            + "_"
            + pick("sword bow helmet boots ring shield staff pickaxe cloak", random),
        random.nextInt(1, 61),
        random.nextInt(1_000),
        1_750_000_000L + random.nextInt(30_000_000),
        Stream.generate(affix).limit(random.nextInt(3)).toList());
  }

  private static String pick(String words, Random random) {
    String[] choices = words.split(" ", -1);
    return choices[random.nextInt(choices.length)];
  }

  private static Hero worn(Hero hero, Random random) {
    List<Gear> items = new ArrayList<>(hero.items);
    int used = random.nextInt(items.size());
    Gear gear = items.get(used);
    items.set(
        used,
        new Gear(gear.id, gear.kind, gear.level, gear.durability - 1, gear.acquired, gear.affixes));
    return new Hero(hero.coins + 1, items);
  }
}
