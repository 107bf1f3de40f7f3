package dev.escrow.internal.codec.value;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Where a comparison is, within a value. It is used on one thread. */
final class Place {
  /** In place of an index, for the value of a map's entry or the content of a wrapper. */
  static final int ENTRY = -1;

  static final int CONTENT = -2;

  private final Object value;
  private final @Nullable Place outer;
  private final @Nullable String property;
  private final int index;
  private final int depth;
  private final boolean changesInPlace;
  private final Place root;
  private @Nullable IdentityHashMap<Object, Visit> visits;

  private record Visit(Place place, Object read) {}

  /**
   * Steps into a property or, if that is null, an element.
   *
   * @param changesInPlace whether the game would change a collection here, rather than copy it
   */
  Place(
      Object value,
      @Nullable Place outer,
      @Nullable String property,
      int index,
      boolean changesInPlace) {
    this.value = value;
    this.outer = outer;
    this.property = property;
    this.index = index;
    this.changesInPlace = changesInPlace;
    this.depth = outer == null ? 0 : outer.depth + 1;
    this.root = outer == null ? this : outer.root;
    // An Optional is a level here, and none in an encoding.
    if (depth > 2 * Refusal.MAX_DEPTH) {
      throw Refusal.tooDeep();
    }
  }

  boolean changesInPlace() {
    return changesInPlace;
  }

  /** Whether the value here also encloses this place. */
  boolean isBackReference() {
    for (Place place = outer; place != null; place = place.outer) {
      if (place.value == value) {
        return true;
      }
    }
    return false;
  }

  /**
   * Notes a value whose identity matters, and says whether it is met for the first time. Refuses
   * one that is in two places, and was read back as two objects.
   */
  boolean isFirstVisit(Object read) {
    if (root.visits == null) {
      root.visits = new IdentityHashMap<>();
    }
    Visit first = root.visits.putIfAbsent(value, new Visit(this, read));
    if (first != null && first.read != read) {
      throw Refusal.invalid(
          ("is the same %s as %s, and would read back as a second one; keep it in one place, give"
                  + " each place its own copy, or put @JsonIdentityInfo on a class that is shared")
              .formatted(value.getClass().getTypeName(), first.place.path()));
    }
    return first == null;
  }

  private String path() {
    if (outer == null) {
      return "";
    }
    String before = outer.path();
    if (property != null) {
      return before.isEmpty() ? property : before + "." + property;
    }
    return index == CONTENT ? before : before + (index == ENTRY ? "[*]" : "[" + index + "]");
  }
}
