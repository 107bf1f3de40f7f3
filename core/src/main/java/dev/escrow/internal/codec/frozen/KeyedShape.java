package dev.escrow.internal.codec.frozen;

import static java.util.Objects.requireNonNull;

import dev.escrow.internal.codec.value.Containers;
import dev.escrow.internal.codec.value.Order;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A map, or a set.
 *
 * @param values null for a set
 * @param sorted whether the declared type is a sorted one
 */
record KeyedShape(Shape keys, @Nullable Shape values, boolean sorted) implements Shape {
  private static final Set<Class<?>> HAVE_DISTINCT_KEYS =
      Set.of(HashMap.class, LinkedHashMap.class, HashSet.class, LinkedHashSet.class);

  @Override
  public Object freeze(Object value, @Nullable Object prior, Pass pass) {
    pass.admit(values == null ? ((Set<?>) value).size() : ((Map<?, ?>) value).size());
    boolean immutable = Immutables.isImmutable(value);
    if (immutable && prior != null && Immutables.isImmutable(prior) && keys instanceof Leaf leaf) {
      return values == null
          ? checkByLookUp((Set<?>) value, (Set<?>) prior, pass)
          : freezeByLookUp((Map<?, ?>) value, (Map<?, ?>) prior, leaf, values, pass);
    }
    // A comparator is not stored.
    Pass.require(!pass.isVerifying() || !Containers.hasComparator(value));
    pass.grow(prior == null ? 2 : 0);
    Pairs now = Pairs.copyOf(value);
    Pairs was = Pairs.of(prior);
    Edits edits = freezeFresh(now, was, pass);
    boolean arbitrary = Order.isArbitrary(value);
    if (prior != null
        && !edits.changed
        && now.size() == was.size()
        && (arbitrary || isInOrder(now, was, prior))) {
      return prior;
    } else if (immutable && !edits.replacedKey && !edits.replacedValue) {
      return value;
    } else if (sorted) {
      return sortedCopy(now, comparatorOf(value));
    }
    var frozen = new FrozenMap(now, arbitrary);
    // A key that was mutable, or a container with its own idea of equality, can hide a duplicate.
    boolean distinct =
        !edits.replacedKey && (immutable || HAVE_DISTINCT_KEYS.contains(value.getClass()));
    Pass.require(distinct || frozen.hasDistinctKeys());
    return values == null ? frozen.keySet() : frozen;
  }

  /** Whether the prior version iterates, and is written, in the order that the game has chosen. */
  private static boolean isInOrder(Pairs now, Pairs was, Object prior) {
    return now.isIdenticalTo(was)
        && (!Order.isArbitrary(prior)
            || IntStream.range(1, now.size())
                .allMatch(i -> Order.compare(now.keys()[i - 1], now.keys()[i]) < 0));
  }

  /** What freezing found out about a container's pairs. */
  private static final class Edits {
    boolean changed;
    boolean replacedKey;
    boolean replacedValue;
  }

  /** Freezes, in place, the pairs that are not the very ones that the prior version had. */
  private Edits freezeFresh(Pairs now, Pairs was, Pass pass) {
    var diff = new Diff(now, was);
    Map<@Nullable Object, Integer> gone = new HashMap<>(2 * diff.gone.size());
    diff.gone.forEach(j -> gone.put(was.keys()[j], j));
    var edits = new Edits();
    for (int i : diff.fresh) {
      Object key = now.keys()[i];
      Pass.require(key != null || !pass.isVerifying());
      Integer j = gone.isEmpty() ? null : gone.remove(key);
      now.keys()[i] = freezeKey(key, j == null ? null : was.keys()[j], pass);
      edits.replacedKey |= now.keys()[i] != key && !(keys instanceof Leaf);
      if (values != null) {
        Object own = now.values()[i];
        now.values()[i] = pass.freeze(values, own, j == null ? null : was.values()[j]);
        edits.replacedValue |= now.values()[i] != own;
      }
      edits.changed |= j == null || !now.matches(i, was, j);
    }
    return edits;
  }

  private @Nullable Object freezeKey(@Nullable Object key, @Nullable Object old, Pass pass) {
    pass.grow(old == null ? 2 : 0);
    if (values != null && key != null && old == null && keys instanceof Leaf leaf) {
      leaf.admitKey(key, pass);
      return key;
    }
    return pass.freeze(keys, key, old);
  }

  /** {@code copyOf} reorders everything for each new size, so there is nothing to line up. */
  private Object freezeByLookUp(Map<?, ?> map, Map<?, ?> prior, Leaf key, Shape value, Pass pass) {
    Map<Object, Object> replaced = new HashMap<>();
    boolean changed = map.size() != prior.size();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object old = prior.get(entry.getKey());
      if (old == entry.getValue()) {
        continue;
      } else if (old == null) {
        pass.grow(2);
        key.admitKey(entry.getKey(), pass);
      }
      Object frozen = requireNonNull(pass.freeze(value, entry.getValue(), old));
      changed |= frozen != old;
      if (frozen != entry.getValue() && !(value instanceof Leaf)) {
        replaced.put(entry.getKey(), frozen);
      }
    }
    if (!changed || replaced.isEmpty()) {
      return changed ? map : prior;
    }
    map.forEach(replaced::putIfAbsent);
    return Map.copyOf(replaced);
  }

  private Object checkByLookUp(Set<?> set, Set<?> prior, Pass pass) {
    boolean changed = set.size() != prior.size();
    for (Object element : set) {
      if (!prior.contains(element)) {
        freezeKey(element, null, pass);
        changed = true;
      }
    }
    return changed ? set : prior;
  }

  private Object sortedCopy(Pairs pairs, @Nullable Comparator<Object> order) {
    TreeMap<@Nullable Object, @Nullable Object> tree = new TreeMap<>(order);
    for (int i = 0; i < pairs.size(); i++) {
      tree.put(pairs.keys()[i], pairs.values()[i]);
    }
    Pass.require(tree.size() == pairs.size());
    return values == null
        ? Collections.unmodifiableNavigableSet(tree.navigableKeySet())
        : Collections.unmodifiableNavigableMap(tree);
  }

  @SuppressWarnings("unchecked") // It is given only the container's own keys.
  private static @Nullable Comparator<Object> comparatorOf(Object sorted) {
    return (Comparator<Object>)
        (sorted instanceof SortedSet<?> set
            ? set.comparator()
            : ((SortedMap<?, ?>) sorted).comparator());
  }

  @Override
  public boolean isFrozenCopy(Object copy, Object frozen) {
    if (!Immutables.isReadOnly(copy)) {
      return false;
    }
    Pairs copied = Pairs.of(copy);
    Pairs original = Pairs.of(frozen);
    return copied.isIdenticalTo(original) || (!sorted && copied.isPermutationOf(original));
  }
}
