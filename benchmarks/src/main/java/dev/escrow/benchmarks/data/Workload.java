package dev.escrow.benchmarks.data;

import java.util.Random;

/** What a player does between two saves. */
public enum Workload {
  SMALL("coins and one entry"),
  SCATTERED("20 scattered values"),
  SOMETIMES_SORTED("coins and one entry; a re-sort every tenth save"),
  ALWAYS_SORTED("coins and one entry; a re-sort every save");

  /** Every workload repeats its kinds of change after this many saves. */
  public static final int PERIOD = 10;

  private static final int SCATTERED_VALUES = 20;

  private final String description;

  Workload(String description) {
    this.description = description;
  }

  public boolean suits(Shape<?> shape) {
    return shape.hasOrder() || this == SMALL || this == SCATTERED;
  }

  /** The profile as it is at this save, counted from zero. */
  public <T> T play(Shape<T> shape, T profile, int save, Random random) {
    T played = shape.play(profile, random);
    return switch (this) {
      case SMALL -> played;
      case SCATTERED -> {
        for (int changed = 2; changed < SCATTERED_VALUES; changed++) {
          played = shape.wear(played, random);
        }
        yield played;
      }
      case SOMETIMES_SORTED -> save % PERIOD == 0 ? shape.sorted(played, save / PERIOD) : played;
      case ALWAYS_SORTED -> shape.sorted(played, save);
    };
  }

  @Override
  public String toString() {
    return description;
  }
}
