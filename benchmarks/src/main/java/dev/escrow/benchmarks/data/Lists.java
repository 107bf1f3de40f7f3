package dev.escrow.benchmarks.data;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Changes lists by copying, as game code on records does. */
final class Lists {
  private Lists() {}

  static <E> List<E> of(int count, Supplier<E> element) {
    return Stream.generate(element).limit(count).toList();
  }

  static <E> E pick(List<E> list, Random random) {
    return list.get(random.nextInt(list.size()));
  }

  static <E> List<E> plus(List<E> list, E element) {
    List<E> copy = new ArrayList<>(list);
    copy.add(element);
    return copy;
  }

  static <E> List<E> minus(List<E> list, int index) {
    List<E> copy = new ArrayList<>(list);
    copy.remove(index);
    return copy;
  }

  static <E> List<E> sorted(List<E> list, List<Comparator<E>> orders, int rule) {
    List<E> copy = new ArrayList<>(list);
    copy.sort(orders.get(rule % orders.size()));
    return copy;
  }

  static <E> List<E> changed(List<E> list, int index, UnaryOperator<E> change) {
    List<E> copy = new ArrayList<>(list);
    copy.set(index, change.apply(list.get(index)));
    return copy;
  }
}
