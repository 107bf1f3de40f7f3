package dev.escrow.benchmarks.data;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** A unique item. Its id is random, so about a quarter of its JSON cannot be compressed away. */
public record Gear(
    String id, String type, int level, int durability, long acquired, List<Affix> affixes) {
  static final List<Comparator<Gear>> ORDERS =
      List.of(
          Comparator.comparing(Gear::type),
          Comparator.comparingInt(Gear::level),
          Comparator.comparingLong(Gear::acquired));

  private static final List<String> MATERIALS =
      List.of("iron", "oak", "bone", "silver", "obsidian", "leather", "mithril", "copper", "silk");
  private static final List<String> KINDS =
      List.of("sword", "bow", "helmet", "boots", "ring", "shield", "staff", "pickaxe", "cloak");
  private static final List<String> POWERS =
      List.of("sharpness", "haste", "fortune", "thorns", "frost", "leech", "warding");
  private static final long FIRST_DAY = 1_750_000_000L;

  /** A rolled property of an item. */
  public record Affix(String name, int power) {}

  static Gear roll(Random random) {
    return new Gear(
        new UUID(random.nextLong(), random.nextLong()).toString(),
        rollType(random),
        1 + random.nextInt(60),
        random.nextInt(1000),
        FIRST_DAY + random.nextInt(30_000_000),
        Lists.of(
            random.nextInt(3), () -> new Affix(Lists.pick(POWERS, random), random.nextInt(10))));
  }

  /** This item after use. One time in ten it breaks, and new loot takes its place. */
  Gear worn(Random random) {
    return breaks(random)
        ? roll(random)
        : new Gear(id, type, level, durability - 1, acquired, affixes);
  }

  static boolean breaks(Random random) {
    return random.nextInt(10) == 0;
  }

  static String rollType(Random random) {
    return Lists.pick(MATERIALS, random) + "_" + Lists.pick(KINDS, random);
  }
}
