package dev.escrow.internal.diff;

import dev.escrow.internal.diff.Cursor.Span;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The members that each side of an object or a list has, from where the two part to where they meet
 * again. Both are read in step, so the cost follows the gap and not the container.
 *
 * @param left elements, or the names of properties, that only the old side has here
 */
record Gap(List<Span> left, List<Span> joined) {
  /** Leaves both cursors where they meet again, or at their ends. */
  static Gap ofElements(Cursor old, Cursor now) {
    return between(new Side(old, false), new Side(now, false));
  }

  /** As {@link #ofElements}. Properties meet if their names do. */
  static Gap ofProperties(Cursor old, Cursor now) {
    return between(new Side(old, true), new Side(now, true));
  }

  void forEachProperty(BiConsumer<String, Span> removed, BiConsumer<String, Span> added) {
    left.forEach(name -> removed.accept(name.unquoted(), valueAfter(name)));
    joined.forEach(name -> added.accept(name.unquoted(), valueAfter(name)));
  }

  private static Span valueAfter(Span name) {
    return new Cursor(name.bytes(), name.end()).next();
  }

  private static Gap between(Side old, Side now) {
    while (old.cursor.hasMember() || now.cursor.hasMember()) {
      ByteBuffer was = old.read();
      ByteBuffer is = now.read();
      if (was != null && was.equals(is)) {
        return new Gap(old.rewindTo(old.last()), now.rewindTo(now.last()));
      }
      Integer inOld = old.firstSeen.get(is);
      Integer inNow = now.firstSeen.get(was);
      if (inOld != null && (inNow == null || inOld <= inNow)) {
        return new Gap(old.rewindTo(inOld), now.rewindTo(now.last()));
      } else if (inNow != null) {
        return new Gap(old.rewindTo(old.last()), now.rewindTo(inNow));
      }
    }
    return new Gap(old.members, now.members);
  }

  private static final class Side {
    final Cursor cursor;
    final boolean named;
    final List<Span> members = new ArrayList<>();
    final Map<@Nullable ByteBuffer, Integer> firstSeen = new HashMap<>();

    Side(Cursor cursor, boolean named) {
      this.cursor = cursor;
      this.named = named;
    }

    @Nullable ByteBuffer read() {
      if (!cursor.hasMember()) {
        return null;
      }
      Span member = cursor.next();
      if (named) {
        cursor.next();
      }
      firstSeen.putIfAbsent(member.content(), members.size());
      members.add(member);
      return member.content();
    }

    int last() {
      return members.size() - 1;
    }

    /** Goes back to a member, and returns those before it. */
    List<Span> rewindTo(int member) {
      cursor.at = members.get(member).start();
      return members.subList(0, member);
    }
  }
}
