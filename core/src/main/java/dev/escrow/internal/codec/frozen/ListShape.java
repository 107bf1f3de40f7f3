package dev.escrow.internal.codec.frozen;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list. */
record ListShape(Shape element) implements Shape {
  @Override
  public Object freeze(Object value, @Nullable Object prior, Pass pass) {
    pass.admit(((List<?>) value).size());
    Pairs now = Pairs.copyOf(value);
    Pairs was = Pairs.of(prior);
    pass.grow((prior == null ? 2 : 0) + Math.max(0, now.size() - was.size()));
    var diff = new Diff(now, was);
    if (prior != null && diff.fresh.isEmpty() && diff.gone.isEmpty()) {
      return prior;
    }
    dropMoves(diff, now, was);
    boolean allOwn = true;
    // A fresh element is often an edit of one that is gone, and shares most of its parts.
    Iterator<Integer> gone = diff.gone.iterator();
    for (int i : diff.fresh) {
      Object own = now.keys()[i];
      now.keys()[i] = pass.freeze(element, own, gone.hasNext() ? was.keys()[gone.next()] : null);
      allOwn &= now.keys()[i] == own;
    }
    if (prior != null && now.isIdenticalTo(was)) {
      return prior;
    }
    return allOwn && Immutables.isImmutable(value)
        ? value
        : Collections.unmodifiableList(Arrays.asList(now.keys()));
  }

  /** An element that only moved needs no second look. */
  private static void dropMoves(Diff diff, Pairs now, Pairs was) {
    if (diff.fresh.size() > 1 && diff.gone.size() > 1) {
      IdentityHashMap<@Nullable Object, Integer> positions =
          new IdentityHashMap<>(diff.gone.size());
      diff.gone.forEach(j -> positions.put(was.keys()[j], j));
      var moved = new BitSet();
      diff.fresh.removeIf(
          i -> {
            Integer from = positions.remove(now.keys()[i]);
            if (from != null) {
              moved.set(from);
            }
            return from != null;
          });
      diff.gone.removeIf(moved::get);
    }
  }

  @Override
  public boolean isFrozenCopy(Object copy, Object frozen) {
    return copy instanceof List
        && Immutables.isReadOnly(copy)
        && Pairs.of(copy).isIdenticalTo(Pairs.of(frozen));
  }
}
