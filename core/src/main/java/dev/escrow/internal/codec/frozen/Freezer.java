package dev.escrow.internal.codec.frozen;

import org.jspecify.annotations.Nullable;

/**
 * Freezes the values of one class.
 *
 * @param root null if the class has a part that stays mutable
 * @param isPlain whether we know all that the standard mapper does with it, so {@link #change}
 *     applies
 */
public record Freezer(@Nullable Shape root, boolean isPlain) {
  private static final ClassValue<Freezer> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Freezer computeValue(Class<?> type) {
          return new Shapes().freezerOf(type);
        }
      };

  /**
   * A frozen value that would pass a full read-back.
   *
   * @param growth the most by which its encoding is longer than its predecessor's
   */
  public record Change<T>(T value, long growth) {}

  /** The freezer of a class. */
  public static Freezer of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  /** Freezes a value that has just been decoded. Null if it has a part that stays mutable. */
  public <T> @Nullable T freeze(T decoded) {
    return run(new Pass(/* verifying= */ false), decoded, null);
  }

  /**
   * Freezes and checks the successor of a frozen value of a plain class. The result holds {@code
   * prior} itself if nothing changed, and is null if only a full read-back can tell.
   */
  public <T> @Nullable Change<T> change(T prior, T next) {
    Pass pass = new Pass(/* verifying= */ true);
    T frozen = run(pass, next, prior);
    return frozen == null ? null : new Change<>(frozen, pass.growth());
  }

  @SuppressWarnings("unchecked") // A shape keeps the declared type.
  private <T> @Nullable T run(Pass pass, T value, @Nullable T prior) {
    try {
      return root == null ? null : (T) pass.freeze(root, value, prior);
    } catch (RuntimeException | StackOverflowError unverifiable) {
      return null; // Ours, or from the game's own constructors and collections.
    }
  }
}
