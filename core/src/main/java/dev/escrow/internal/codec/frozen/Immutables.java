package dev.escrow.internal.codec.frozen;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Recognises the JDK's collections that refuse changes. */
final class Immutables {
  private static final Set<Class<?>> IMMUTABLE =
      classesOf(List.of(), List.of(1), Set.of(), Set.of(1), Map.of(), Map.of(1, 1));
  private static final Set<Class<?>> READ_ONLY =
      classesOf(
          Collections.emptyList(),
          Collections.emptySet(),
          Collections.emptyMap(),
          Collections.unmodifiableList(new ArrayList<>()),
          Collections.unmodifiableSet(new TreeSet<>()),
          Collections.unmodifiableSortedSet(new TreeSet<>()),
          Collections.unmodifiableNavigableSet(new TreeSet<>()),
          Collections.unmodifiableMap(new TreeMap<>()),
          Collections.unmodifiableSortedMap(new TreeMap<>()),
          Collections.unmodifiableNavigableMap(new TreeMap<>()));

  private Immutables() {}

  /** Whether nobody can change it: it came from {@code of} or {@code copyOf}. */
  static boolean isImmutable(Object container) {
    return IMMUTABLE.contains(container.getClass());
  }

  /** Whether it cannot be changed through this reference, which is enough if there is no other. */
  static boolean isReadOnly(Object container) {
    return isImmutable(container) || READ_ONLY.contains(container.getClass());
  }

  private static Set<Class<?>> classesOf(Object... samples) {
    return Arrays.stream(samples).map(Object::getClass).collect(Collectors.toUnmodifiableSet());
  }
}
