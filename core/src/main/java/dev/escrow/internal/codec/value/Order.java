package dev.escrow.internal.codec.value;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An order for any values that depends on their content alone, and so is the same in every JVM. */
public final class Order {
  private static final Set<Class<?>> HASHED =
      Set.of(
          HashMap.class,
          HashSet.class,
          Hashtable.class,
          IdentityHashMap.class,
          ConcurrentHashMap.class,
          ConcurrentHashMap.KeySetView.class,
          new HashMap<>().keySet().getClass(),
          Set.of().getClass(),
          Set.of(1).getClass(),
          Map.of().getClass(),
          Map.of(1, 1).getClass());

  /** A set or a map of ours, which remembers whether its source's order meant anything. */
  public interface Aware {
    /** Whether nobody chose its order. */
    boolean hasArbitraryOrder();
  }

  private Order() {}

  /** Whether a set or a map is known to iterate in an order that nobody chose. */
  public static boolean isArbitrary(Object container) {
    if (container.getClass() == LinkedHashMap.class) {
      return false; // The usual case, and the tests below are far slower.
    }
    return container instanceof Aware aware
        ? aware.hasArbitraryOrder()
        : HASHED.contains(container.getClass());
  }

  /** The elements, in order. */
  public static Object[] sorted(Collection<?> elements) {
    return sorted(elements, 0);
  }

  private static Object[] sorted(Collection<?> elements, int depth) {
    Object[] sorted = elements.toArray();
    Arrays.sort(sorted, (a, b) -> compare(a, b, depth));
    return sorted;
  }

  /** Compares two values of any types. */
  public static int compare(@Nullable Object a, @Nullable Object b) {
    return compare(a, b, 0);
  }

  @SuppressWarnings("unchecked") // Both are of one class.
  private static int compare(@Nullable Object a, @Nullable Object b, int depth) {
    if (a == b) {
      return 0;
    } else if (a instanceof String x && b instanceof String y) {
      return x.compareTo(y);
    } else if (a == null || b == null) {
      return a == null ? -1 : 1;
    } else if (depth > Refusal.MAX_DEPTH) {
      throw Refusal.tooDeep();
    }
    Class<?> kind = kindOf(a);
    if (kind != kindOf(b)) {
      return kind.getName().compareTo(kindOf(b).getName());
    } else if (a instanceof Enum<?> constant) {
      return constant.name().compareTo(((Enum<?>) b).name());
    } else if (kind == Collection.class || kind == Map.Entry.class || kind == Optional.class) {
      return Arrays.compare(parts(a, depth), parts(b, depth), (x, y) -> compare(x, y, depth + 1));
    } else if (Fields.isJdk(kind)) {
      int natural = a instanceof Comparable<?> ? ((Comparable<Object>) a).compareTo(b) : 0;
      return natural != 0 || a.equals(b) ? natural : a.toString().compareTo(b.toString());
    }
    for (Field field : Fields.of(kind)) {
      int order = compare(Fields.read(field, a), Fields.read(field, b), depth + 1);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static Class<?> kindOf(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof Record || value instanceof Number) {
      return type;
    } else if (value instanceof Enum<?> constant) {
      return constant.getDeclaringClass();
    } else if (type.isArray() || value instanceof Collection || value instanceof Map) {
      return Collection.class;
    }
    return value instanceof Map.Entry ? Map.Entry.class : type;
  }

  private static Object[] parts(Object value, int depth) {
    if (value instanceof Map<?, ?> map) {
      return sorted(map.entrySet(), depth + 1);
    } else if (value instanceof Set<?> set) {
      return sorted(set, depth + 1);
    } else if (value instanceof Collection<?> collection) {
      return collection.toArray();
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return new Object[] {entry.getKey(), entry.getValue()};
    } else if (value instanceof Optional<?> optional) {
      return optional.stream().toArray();
    }
    return elementsOf(value);
  }

  /** The elements of an array of any type. */
  static Object[] elementsOf(Object array) {
    return array instanceof Object[] objects
        ? objects
        : IntStream.range(0, Array.getLength(array)).mapToObj(i -> Array.get(array, i)).toArray();
  }
}
