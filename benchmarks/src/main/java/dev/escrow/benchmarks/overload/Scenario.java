package dev.escrow.benchmarks.overload;

import static java.time.Duration.ofMillis;

import dev.escrow.testing.Limits;
import java.util.List;
import java.util.Locale;

/** Every overload, with what its size counts and the sizes to play. The first is the usual one. */
enum Scenario {
  CLOSE_QUEUED(Closing::withQueuedTrades, "players", 1_000, 300, 3_000),
  CLOSE_CONTENDED(Closing::whileOthersContend, "servers", 50, 20, 80),
  PAUSED_HOLDER(Recovery::fromPausedHolder, "servers", 50, 20, 80),
  HOT_PROFILE(HotProfile::oneWaitingOnEach, "servers", 50, 20, 80),
  MAIL_CROWD(Mail::fromACrowd, "servers", 50, 20, 80),
  MOVE(Crowds::move, "players", 10_000, 3_000, 20_000),
  THROTTLED_HOLDERS(Throttling::ofHolders, "s", 8, 20, 60),
  THROTTLED_TABLE(Throttling::ofTheTable, "s", 8, 20, 60),
  THROTTLED_KEYS(Throttling::ofAQuarterOfTheKeys, "trades a second", 200, 50, 600),
  FAILED_AUTOSAVE(Throttling::ofAutosaves, "players", 100, 1, 2_000),
  WIDE_TRANSACTION(Crowds::wideTransaction, "profiles", 1_000, 300, 2_000),
  MASS_MAIL(Crowds::massMail, "recipients", 1_000, 300, 2_000),
  TAKEOVER(Crowds::takeOver, "players", 5_000, 1_500, 10_000),
  LARGE_SHARED(HotProfile::large, "KB", 100, 30, 300),
  TURNS(HotProfile::tenWaitingOnEach, "servers", 10, 3, 25),
  BURST(Recovery::fromBurst, "servers", 50, 10, 80),
  LONG_PAUSE(Recovery::fromLongPause, "servers", 50, 10, 80),
  LONG_THROTTLING(Recovery::fromThrottling, "servers", 50, 10, 80),
  CLOSE_AT_10_MS(closingAt(10), "players", 10_000, 100_000),
  CLOSE_AT_50_MS(closingAt(50), "players", 10_000, 30_000),
  CLOSE_AT_200_MS(closingAt(200), "players", 10_000, 3_000);

  @SuppressWarnings("ImmutableEnumChecker") // A script keeps its state in the world.
  private final Script script;

  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<Integer> sizes;

  private final String unit;

  private interface Script {
    Report play(World world, int size);
  }

  Scenario(Script script, String unit, Integer... sizes) {
    this.script = script;
    this.unit = unit;
    this.sizes = List.of(sizes);
  }

  private static Script closingAt(int millis) {
    return (world, players) -> Closing.atLatency(world, players, ofMillis(millis));
  }

  /**
   * Plays the scenario, and then audits the table.
   *
   * @throws AssertionError if a coin was duplicated or lost
   */
  Report play(long seed, int size, Limits limits) {
    World world = new World(seed, limits);
    Report report = script.play(world, size);
    world.audit();
    return report;
  }

  List<Integer> sizes() {
    return sizes;
  }

  String unit() {
    return unit;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
