package dev.escrow.internal.codec.frozen;

import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A snapshot of a container, in its order. An element of a collection is its own key and value. */
@SuppressWarnings("ArrayRecordComponent") // Compared with isIdenticalTo.
record Pairs(@Nullable Object[] keys, @Nullable Object[] values) {
  static final Pairs NONE = new Pairs(new Object[0], new Object[0]);

  /** A snapshot that the caller may change. */
  static Pairs copyOf(Object container) {
    if (container instanceof Collection<?> collection) {
      Object[] elements = collection.toArray();
      return new Pairs(elements, elements);
    }
    Map<?, ?> map = (Map<?, ?>) container;
    if (map.getClass() == HashMap.class || map.getClass() == LinkedHashMap.class) {
      Pairs pairs = new Pairs(map.keySet().toArray(), map.values().toArray());
      Pass.require(pairs.keys.length == pairs.values.length);
      return pairs;
    }
    Pairs pairs = new Pairs(new Object[map.size()], new Object[map.size()]);
    int count = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      pairs.keys[count] = entry.getKey();
      pairs.values[count++] = entry.getValue();
    }
    Pass.require(count == pairs.size());
    return pairs;
  }

  /** The content of a frozen container, which the caller only reads. */
  static Pairs of(@Nullable Object frozen) {
    if (frozen instanceof FrozenMap map) {
      return map.pairs();
    } else if (frozen instanceof FrozenMap.Keys keys) {
      return new Pairs(keys.array(), keys.array());
    }
    return frozen == null ? NONE : copyOf(frozen);
  }

  int size() {
    return keys.length;
  }

  boolean matches(int index, Pairs other, int otherIndex) {
    return keys[index] == other.keys[otherIndex]
        && (keys == values || values[index] == other.values[otherIndex]);
  }

  /** Whether both hold the very same objects, in the same order. */
  boolean isIdenticalTo(Pairs other) {
    return size() == other.size() && IntStream.range(0, size()).allMatch(i -> matches(i, other, i));
  }

  /** Whether both hold the very same objects, given that neither repeats a key. */
  boolean isPermutationOf(Pairs other) {
    IdentityHashMap<@Nullable Object, Integer> positions = new IdentityHashMap<>(other.size());
    for (int i = 0; i < other.size(); i++) {
      positions.put(other.keys[i], i);
    }
    for (int i = 0; i < size(); i++) {
      Integer position = positions.remove(keys[i]);
      if (position == null || !matches(i, other, position)) {
        return false;
      }
    }
    return positions.isEmpty();
  }
}
