package dev.escrow.internal.diff;

import dev.escrow.Change;
import java.util.ArrayList;
import java.util.List;

/**
 * A number that changed in its place in a list. Nothing says whether a list's numbers are counts or
 * ids, so this reading is chosen unless a shift takes fewer changes. For ids it gives a conflict at
 * worst.
 */
record Count(int index, Cursor.Span before, Cursor.Span after) {
  /** The counts that explain two lists better than these changes do; empty if there are none. */
  static List<Count> insteadOf(List<Change> shifted, Cursor old, Cursor now) {
    return shifted.stream().anyMatch(Count::isNumberJoining)
        ? between(old, now, shifted.size())
        : List.of();
  }

  /** Empty unless the lists are as long as each other, and differ in at most that many numbers. */
  private static List<Count> between(Cursor old, Cursor now, int most) {
    List<Count> counts = new ArrayList<>();
    for (int index = 0; old.hasMember() && now.hasMember(); index++) {
      Cursor.Span before = old.next();
      Cursor.Span after = now.next();
      if (!before.content().equals(after.content())) {
        if (counts.size() == most || !isNumber(before.text()) || !isNumber(after.text())) {
          return List.of();
        }
        counts.add(new Count(index, before, after));
      }
    }
    return old.hasMember() || now.hasMember() ? List.of() : counts;
  }

  private static boolean isNumberJoining(Change change) {
    return change.kind() == Change.Kind.JOINED && isNumber(change.after().orElseThrow());
  }

  private static boolean isNumber(String json) {
    return Cursor.startsNumber((byte) json.charAt(0));
  }
}
