package dev.escrow.simulation;

import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.simulation.model.Wallet;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The shape of one seed's world.
 *
 * @param handlers how many stateless servers there are, beside the others
 * @param banks profiles that are only ever shared
 * @param weeks how many storms there are, with more than a week of wall time between them
 * @param pace the mean time between two actions
 * @param ballast the most characters that a profile is padded with
 * @param deploys whether the game's later releases are rolled out
 * @param imports whether operators export and import profiles
 * @param changesOwners whether calls give shared profiles other owners
 * @param refusesMail whether the mail handler refuses some letters, until the audit
 * @param lends whether transactions reach players who are online elsewhere
 * @param deletes whether transactions delete profiles
 * @param indexes whether profiles have an attribute
 * @param slowThreads whether tasks start late and out of order
 */
record Mix(
    Timings timings,
    int servers,
    int handlers,
    List<ProfileId> players,
    List<ProfileId> banks,
    int weeks,
    Duration storm,
    Duration pace,
    int ballast,
    int requestSlots,
    boolean deploys,
    boolean imports,
    boolean changesOwners,
    boolean refusesMail,
    boolean lends,
    boolean deletes,
    boolean indexes,
    boolean slowThreads) {
  static final String PLAYERS = "players";
  static final String BANKS = "banks";

  /** A bank that few calls name, so that it is still unsaved when one of them aborts. */
  static final ProfileId NEWCOMER = new ProfileId(BANKS, "new");

  private static final List<String> NAMES = List.of("ann", "bob", "cy", "dee", "eve", "ann#head");

  static Mix draw(Chance chance) {
    Timings timings = chance.percent(4) ? Timings.defaults() : hasty(chance);
    int weeks = chance.percent(35) ? 2 : 1;
    Duration storm = timings.deadAfter().multipliedBy(chance.between(4, 7)).dividedBy(weeks);
    int ballast = ballast(chance);
    int actions = (ballast > 10_000 ? 40 : chance.between(70, 210)) / weeks;
    int handlers = chance.pick(List.of(0, 0, 0, 1, 2, 3, 4));
    return new Mix(
        timings,
        handlers == 0 ? chance.between(2, 4) : chance.between(handlers == 1 ? 1 : 0, 4 - handlers),
        handlers,
        ids(PLAYERS, chance.between(2, NAMES.size())),
        ids(BANKS, chance.between(1, 2)),
        weeks,
        storm,
        storm.dividedBy(actions),
        ballast,
        chance.percent(15) ? chance.between(1, 3) : 40,
        chance.percent(25),
        chance.percent(25),
        chance.percent(25),
        chance.percent(20),
        chance.percent(45),
        chance.percent(35),
        chance.percent(30),
        chance.percent(40));
  }

  List<ProfileId> profiles() {
    return Stream.of(players, banks, List.of(NEWCOMER)).flatMap(List::stream).toList();
  }

  /** How much of the work on shared profiles goes to banks. Most players are in sessions. */
  int percentOnBanks() {
    return lends ? 45 : handlers > 0 ? 65 : 85;
  }

  /** Longer than a request, its retries, and the wait for a dead server. */
  Duration pastEveryTimeout() {
    return timings.deadAfter().plus(timings.requestTimeout()).multipliedBy(3);
  }

  /** No timing may affect safety, and short ones fit more timeouts into a run. */
  private static Timings hasty(Chance chance) {
    Duration beat = chance.millis(200, 500);
    return Timings.defaults()
        .withPresence(beat, beat.multipliedBy(3))
        .withRequestTimeout(chance.millis(100, 800))
        .withRetries(chance.between(1, 4), chance.millis(10, 100))
        .withAutosave(chance.millis(300, 10_000))
        .withWaitLimit(chance.millis(500, 4_000))
        .withLockTtl(chance.millis(50, 1_000))
        .withTxTtl(chance.millis(50, 2_000))
        .withListenerDeadline(chance.millis(50, 500))
        .withCloseDeadline(chance.millis(500, 5_000));
  }

  /** None; enough for a snapshot; for many layers; too much for a delta; too much for one chunk. */
  private static int ballast(Chance chance) {
    if (chance.percent(3)) {
      return chance.percent(10) ? Ballast.LONGEST : 100_000;
    }
    if (chance.percent(12)) {
      return Wallet.WORN_BALLAST;
    }
    return chance.percent(50) ? 0 : 4_000;
  }

  private static List<ProfileId> ids(String store, int count) {
    return NAMES.stream().limit(count).map(name -> new ProfileId(store, name)).toList();
  }

  @Override
  public String toString() {
    return "%d servers, %d handlers, %d players, %d banks, %d storms of %d ms, dead after %d ms, requests time out after %d ms"
        .formatted(
            servers,
            handlers,
            players.size(),
            banks.size(),
            weeks,
            storm.toMillis(),
            timings.deadAfter().toMillis(),
            timings.requestTimeout().toMillis());
  }
}
