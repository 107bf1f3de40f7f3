package dev.escrow.internal.format;

import java.time.Duration;

/**
 * How a profile's history is kept.
 *
 * @param keep how long a checkpoint stays after its value was superseded; zero keeps none
 * @param interval how old the last checkpoint must be for a write to take another
 */
public record Retention(Duration keep, Duration interval) {
  public static final Duration DEFAULT_INTERVAL = Duration.ofHours(1);

  /** Keeps every sum of a time and a duration far from overflow. */
  private static final Duration LONGEST = Duration.ofDays(36_500);

  /** The game's settings, if they make sense. */
  public static Retention checked(Duration keep, Duration interval) {
    if (!keep.isZero()) {
      requireInRange(keep, "the time for which history is kept");
    }
    requireInRange(interval, "the interval between checkpoints");
    return new Retention(keep, interval);
  }

  private static void requireInRange(Duration duration, String what) {
    if (duration.toSeconds() < 1 || duration.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(what + " must be from a second to 100 years: " + duration);
    }
  }
}
