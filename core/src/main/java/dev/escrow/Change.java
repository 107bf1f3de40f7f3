package dev.escrow;

import java.util.List;
import java.util.Optional;

/**
 * One thing that a transaction did to a profile's JSON. Immutable.
 *
 * <p>An element that only shifted in its list is no change. An index in a path is the one that the
 * element had once the changes before this one were made.
 *
 * @param path a JSON Pointer, such as {@code /coins} or {@code /items/3}
 * @param before as JSON; empty if the value was added or joined
 * @param after as JSON; empty if the value was removed or left
 * @param within for each element of a list that the path leads through, outermost first, a JSON
 *     object of the properties that tell it from its neighbours, such as its id
 */
public record Change(
    Kind kind, String path, Optional<String> before, Optional<String> after, List<String> within) {
  /** What became of the value at the path. */
  public enum Kind {
    /** It went from one thing to another. */
    REPLACED,
    /** An object gained it. */
    ADDED,
    /** An object lost it. */
    REMOVED,
    /** It joined a list or a set. */
    JOINED,
    /** It left a list or a set. */
    LEFT
  }

  /** The change that takes this one back. */
  public Change inverse() {
    Kind opposite =
        switch (kind) {
          case REPLACED -> Kind.REPLACED;
          case ADDED -> Kind.REMOVED;
          case REMOVED -> Kind.ADDED;
          case JOINED -> Kind.LEFT;
          case LEFT -> Kind.JOINED;
        };
    return new Change(opposite, path, after, before, within);
  }

  /** Holds no data, because a path may have a map's key in it, and this may reach a log. */
  @Override
  public String toString() {
    return "Change[" + kind + "]";
  }
}
