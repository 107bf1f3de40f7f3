package dev.escrow.internal.codec.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.WeakHashMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import org.jspecify.annotations.Nullable;

/** How a collection or a map behaves, beyond holding its elements. No encoding records that. */
public final class Containers {
  private Containers() {}

  /** Whether it does anything that a plain list, set or map would not. */
  public static boolean hasOwnBehaviour(Object container) {
    return lostBehaviour(container, new Object(), true) != null;
  }

  /** Whether it is a sorted set, a sorted map or a priority queue whose order is not natural. */
  public static boolean hasComparator(Object container) {
    Comparator<?> order = orderOf(container);
    return order != null && order != Comparator.naturalOrder();
  }

  /**
   * Names what one container does and its copy would not, or returns null.
   *
   * @param changesInPlace false if the game only reads it, so that later additions do not matter
   */
  static @Nullable String lostBehaviour(Object made, Object read, boolean changesInPlace) {
    Class<?> type = made.getClass();
    // The usual classes come first, since each test for an interface below is slow when it fails.
    if (type == ArrayList.class || type == HashMap.class) {
      return null;
    } else if (type == LinkedHashMap.class) {
      boolean lost = changesInPlace && isInAccessOrder(made) && !isInAccessOrder(read);
      return lost ? "its access order" : null;
    }
    Comparator<?> order = orderOf(made);
    if (order != null && (changesInPlace || made instanceof Queue || hasComparator(made))) {
      Comparator<?> kept = orderOf(read);
      // A constructor makes a new comparator each time, and no two of them are equal.
      if (kept == null || kept.getClass() != order.getClass()) {
        return hasComparator(made) ? "its comparator" : "its sorting";
      }
    }
    if (capacityOf(made) != capacityOf(read) && made instanceof BlockingQueue) {
      return "its capacity";
    }
    return changesInPlace && type != read.getClass() && isSpecialClass(made) ? "its class" : null;
  }

  /** Whether a game's class adds to a whole JDK collection, and not to a mere skeleton. */
  static boolean extendsJdkContainer(Class<?> type) {
    Class<?> base = type;
    while (!Fields.isJdk(base)) {
      base = Objects.requireNonNull(base.getSuperclass());
    }
    return base != type && base != Object.class && !base.getSimpleName().startsWith("Abstract");
  }

  /** The JDK's containers that can be changed have no marker, but nearly all can be cloned. */
  static boolean isMutable(Object container) {
    return container instanceof Cloneable
        || container instanceof Queue
        || container.getClass().getPackageName().equals(BlockingQueue.class.getPackageName());
  }

  private static boolean isSpecialClass(Object container) {
    Class<?> type = container.getClass();
    return container instanceof IdentityHashMap
        || container instanceof WeakHashMap
        || (extendsJdkContainer(type)
            && Arrays.stream(type.getDeclaredMethods()).anyMatch(method -> !method.isSynthetic()));
  }

  private static @Nullable Comparator<?> orderOf(Object container) {
    Comparator<?> order;
    if (container instanceof SortedSet<?> set) {
      order = set.comparator();
    } else if (container instanceof SortedMap<?, ?> map) {
      order = map.comparator();
    } else if (container instanceof PriorityQueue<?> queue) {
      order = queue.comparator();
    } else if (container instanceof PriorityBlockingQueue<?> queue) {
      order = queue.comparator();
    } else {
      return null;
    }
    return order == null ? Comparator.naturalOrder() : order;
  }

  private static long capacityOf(Object container) {
    return container instanceof BlockingQueue<?> queue
        ? Math.min(Integer.MAX_VALUE, (long) queue.size() + queue.remainingCapacity())
        : Integer.MAX_VALUE;
  }

  /** The JDK does not tell, so this tries it on a clone. */
  @SuppressWarnings("unchecked") // The clone is emptied first.
  private static boolean isInAccessOrder(Object container) {
    if (container.getClass() != LinkedHashMap.class) {
      return false;
    }
    var clone = (LinkedHashMap<Integer, Integer>) ((LinkedHashMap<?, ?>) container).clone();
    clone.clear();
    clone.put(0, 0);
    clone.put(1, 0);
    clone.put(0, 0);
    return clone.keySet().iterator().next() == 1;
  }
}
