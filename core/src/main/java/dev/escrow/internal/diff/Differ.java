package dev.escrow.internal.diff;

import dev.escrow.Change;
import dev.escrow.internal.codec.value.Refusal;
import dev.escrow.internal.diff.Cursor.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares two encodings of JSON, and parses only what differs. Stretches that they share are found
 * by comparing bytes, and are scanned on one side only, to keep count of the place.
 *
 * <p>Invariant: the changes, applied in order to the first, give a value equal to the second.
 */
public final class Differ {
  /** An element with no identity counts as edited only above this size, where that saves room. */
  private static final int SMALL_ELEMENT = 256;

  /** How far a value is scanned in the hope that it is unchanged, before it is entered. */
  private static final int LOOKAHEAD = 4096;

  /** The changes have outgrown their limit. */
  private static final class Overflow extends RuntimeException {
    private static final long serialVersionUID = 1;

    Overflow() {
      super(null, null, false, false);
    }
  }

  private final List<Change> changes = new ArrayList<>();
  private final List<String> within = new ArrayList<>();
  private final List<String> path = new ArrayList<>();
  private long room;

  // The last comparison of bytes: its offset between the sides, and the stretch that was equal.
  private int shift;
  private int sharedFrom;
  private int sharedTo = -1;

  private Differ(long room) {
    this.room = room;
  }

  /**
   * The changes, unless their paths and values have more characters than the limit. No bytes at all
   * stand for no value.
   *
   * @throws Refusal if the bytes are seen not to be JSON; the values of changes are not checked
   */
  public static Optional<List<Change>> between(byte[] before, byte[] after, long limit) {
    Differ differ = new Differ(limit);
    try {
      differ.compareRoots(new Cursor(before, 0), new Cursor(after, 0));
      return Optional.of(List.copyOf(differ.changes));
    } catch (Overflow tooMany) {
      return Optional.empty();
    }
  }

  private void compareRoots(Cursor old, Cursor now) {
    if (Arrays.equals(old.bytes, now.bytes)) {
      return;
    }
    if (old.bytes.length == 0) {
      add(Change.Kind.ADDED, null, whole(now));
    } else if (now.bytes.length == 0) {
      add(Change.Kind.REMOVED, whole(old), null);
    } else if (Cursor.opens(old.peek()) && old.peek() == now.peek()) {
      compare(old, now);
    } else {
      replace(whole(old), whole(now));
    }
  }

  private Span whole(Cursor cursor) {
    if (cursor.bytes.length > room && Cursor.opens(cursor.peek())) {
      throw new Overflow();
    }
    Span all = new Span(cursor.bytes, 0, cursor.bytes.length);
    all.parse(); // Refuses what is not JSON.
    return all;
  }

  /** Compares the next value of each side, and moves past both. */
  private void compare(Cursor old, Cursor now) {
    byte token = old.peek();
    if (token != now.peek() || !Cursor.opens(token)) {
      replace(old.next(), now.next());
      return;
    }
    if (path.size() > Refusal.MAX_DEPTH) {
      throw Refusal.tooDeep();
    }
    old.at++;
    now.at++;
    if (token == '{') {
      compareObjects(old, now);
    } else {
      compareLists(old, now);
    }
    old.at++;
    now.at++;
  }

  private void replace(Span before, Span after) {
    if (!before.content().equals(after.content())
        && ((before.isPlain() && after.isPlain())
            || Cursor.opens(before.open().peek())
            || Cursor.opens(after.open().peek())
            || !Canonical.same(before.parse(), after.parse()))) {
      add(Change.Kind.REPLACED, before, after);
    }
  }

  /** Properties whose names do not line up wait, in case the other side has them further on. */
  private void compareObjects(Cursor old, Cursor now) {
    Map<String, Span> removed = new LinkedHashMap<>();
    Map<String, Span> added = new LinkedHashMap<>();
    for (skipSharedMembers(old, now, LOOKAHEAD);
        old.hasMember() || now.hasMember();
        skipSharedMembers(old, now, LOOKAHEAD)) {
      int oldStart = old.at;
      if (skipShared(old, now, LOOKAHEAD)) {
        if (!skipShared(old, now, LOOKAHEAD)) {
          path.add(new Cursor(old.bytes, oldStart).next().unquoted());
          compare(old, now);
          path.remove(path.size() - 1);
        }
        continue;
      }
      Gap.ofProperties(old, now).forEachProperty(removed::put, added::put);
    }
    removed.forEach(
        (name, before) -> {
          Span after = added.remove(name);
          path.add(name);
          if (after == null) {
            add(Change.Kind.REMOVED, before, null);
          } else {
            compare(before.open(), after.open());
          }
          path.remove(path.size() - 1);
        });
    added.forEach((name, after) -> addAt(name, Change.Kind.ADDED, null, after));
  }

  private void compareLists(Cursor old, Cursor now) {
    Cursor oldStart = new Cursor(old.bytes, old.at);
    Cursor nowStart = new Cursor(now.bytes, now.at);
    int first = changes.size();
    long roomBefore = room;
    compareAsSequences(old, now);
    List<Change> shifted = changes.subList(first, changes.size());
    List<Count> counts = Count.insteadOf(shifted, oldStart, nowStart);
    if (!counts.isEmpty()) {
      shifted.clear();
      room = roomBefore;
      counts.forEach(count -> edit(count.index(), "{}", count.before(), count.after()));
    }
  }

  private void compareAsSequences(Cursor old, Cursor now) {
    int index = skipSharedMembers(old, now, Integer.MAX_VALUE);
    while (old.hasMember() || now.hasMember()) {
      // The last member has no comma after it on one side or the other.
      if (skipShared(old, now, old.bytes.length)) {
        index++;
      } else {
        Gap gap = Gap.ofElements(old, now);
        index = compareElements(gap.left(), gap.joined(), index);
      }
      index += skipSharedMembers(old, now, Integer.MAX_VALUE);
    }
  }

  /** Pairs each element that left with its edited self, if that joined. Returns the next index. */
  private int compareElements(List<Span> left, List<Span> joined, int start) {
    boolean inPlace = left.size() == joined.size();
    Map<String, Deque<Integer>> successors = new HashMap<>();
    for (int at = 0; !left.isEmpty() && at < joined.size(); at++) {
      successors.computeIfAbsent(Identity.of(joined.get(at)), any -> new ArrayDeque<>()).add(at);
    }
    int next = 0;
    for (int at = 0; at < left.size(); at++) {
      Span before = left.get(at);
      String identity = joined.isEmpty() ? "{}" : Identity.of(before);
      int successor = -1;
      if (!identity.equals("{}")) {
        Deque<Integer> same = successors.getOrDefault(identity, new ArrayDeque<>(0));
        while (successor < next && !same.isEmpty()) {
          successor = same.remove();
        }
      } else if (inPlace && isEditedInPlace(before, joined.get(at))) {
        successor = at;
      }
      if (successor < next) {
        addAt(Integer.toString(start + next), Change.Kind.LEFT, before, null);
        continue;
      }
      join(joined, next, successor, start);
      edit(start + successor, identity, before, joined.get(successor));
      next = successor + 1;
    }
    join(joined, next, joined.size(), start);
    return start + joined.size();
  }

  /** A number in the place of a number is a count, more often than not, whose place matters. */
  private static boolean isEditedInPlace(Span before, Span after) {
    byte was = before.open().peek();
    byte is = after.open().peek();
    return Cursor.opens(was)
        ? was == is && before.length() > SMALL_ELEMENT && Identity.of(after).equals("{}")
        : Cursor.startsNumber(was) && Cursor.startsNumber(is);
  }

  private void join(List<Span> joined, int from, int to, int start) {
    for (int at = from; at < to; at++) {
      addAt(Integer.toString(start + at), Change.Kind.JOINED, null, joined.get(at));
    }
  }

  private void edit(int index, String identity, Span before, Span after) {
    int outside = within.size();
    path.add(Integer.toString(index));
    if (Cursor.opens(before.open().peek())) {
      within.add(identity);
    }
    compare(before.open(), after.open());
    within.subList(outside, within.size()).clear();
    path.remove(path.size() - 1);
  }

  /** Moves past the members that both sides have next, and returns how many they were. */
  private int skipSharedMembers(Cursor old, Cursor now, int reach) {
    if (!old.hasMember() || !now.hasMember()) {
      return 0;
    }
    findShared(old, now);
    if (sharedTo == old.bytes.length && sharedTo + shift == now.bytes.length) {
      old.finished = true;
      now.finished = true;
      return 0;
    }
    MemberScan scan = MemberScan.of(old.bytes, old.at, sharedTo, reach);
    old.at = scan.next();
    now.at = old.at + shift;
    return scan.members();
  }

  private void findShared(Cursor old, Cursor now) {
    int start = old.at;
    if (now.at - start != shift || start < sharedFrom || start > sharedTo) {
      shift = now.at - start;
      sharedFrom = start;
      int length =
          Arrays.mismatch(old.bytes, start, old.bytes.length, now.bytes, now.at, now.bytes.length);
      sharedTo = length < 0 ? old.bytes.length : start + length;
    }
  }

  /** Moves past the next value or name of both sides if it is the same bytes, and near enough. */
  private boolean skipShared(Cursor old, Cursor now, int reach) {
    if (!old.hasMember() || !now.hasMember()) {
      return false;
    }
    findShared(old, now);
    int start = old.at;
    if (!old.skipBefore(
        Math.min(sharedTo + 1, Cursor.opens(old.bytes[start]) ? start + reach : sharedTo + 1))) {
      return false;
    }
    // A number may go on at the other side, which the first byte that differs shows.
    if (old.at == sharedTo && now.next().length() != old.at - start) {
      old.at = start;
      now.at = start + shift;
      return false;
    }
    now.at = old.at + shift;
    return true;
  }

  private void addAt(String name, Change.Kind kind, @Nullable Span before, @Nullable Span after) {
    path.add(name);
    add(kind, before, after);
    path.remove(path.size() - 1);
  }

  private void add(Change.Kind kind, @Nullable Span before, @Nullable Span after) {
    String pointer = Pointers.of(path);
    room -= pointer.length() + (before == null ? 0 : before.length());
    room -= after == null ? 0 : after.length();
    if (room < 0) {
      throw new Overflow();
    }
    changes.add(new Change(kind, pointer, json(before), json(after), List.copyOf(within)));
  }

  private static Optional<String> json(@Nullable Span value) {
    return Optional.ofNullable(value).map(Span::text);
  }
}
