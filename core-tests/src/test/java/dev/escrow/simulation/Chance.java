package dev.escrow.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
final class Chance {
  private final SplittableRandom random;

  Chance(long seed) {
    this.random = new SplittableRandom(seed);
  }

  long seed() {
    return random.nextLong();
  }

  boolean percent(double probability) {
    return random.nextDouble() * 100 < probability;
  }

  /** Both ends are included. */
  int between(int lowest, int highest) {
    return random.nextInt(lowest, highest + 1);
  }

  /** Each order of magnitude is as likely as any other, so both races and timeouts are common. */
  Duration between(Duration shortest, Duration longest) {
    double ratio = (double) longest.toNanos() / shortest.toNanos();
    return Duration.ofNanos(
        (long) (shortest.toNanos() * StrictMath.pow(ratio, random.nextDouble())));
  }

  Duration millis(int shortest, int longest) {
    return between(Duration.ofMillis(shortest), Duration.ofMillis(longest));
  }

  Duration upTo(Duration longest) {
    return Duration.ofNanos(random.nextLong(longest.toNanos()));
  }

  <E> E pick(List<E> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Keeps each choice with this probability. */
  <E> List<E> some(List<E> choices, double percent) {
    List<E> kept = new ArrayList<>(choices);
    kept.removeIf(choice -> !percent(percent));
    return kept;
  }
}
