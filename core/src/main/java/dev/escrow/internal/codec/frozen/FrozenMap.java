package dev.escrow.internal.codec.frozen;

import dev.escrow.internal.codec.value.Order;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map that iterates as its source did. Its hash index is made by the first look-up,
 * since many versions of a map are only ever copied or written.
 */
final class FrozenMap extends AbstractMap<@Nullable Object, @Nullable Object>
    implements Order.Aware {
  private static final int MOST_SCANNED = 8;

  private final Pairs pairs;
  private final boolean arbitrary;
  private volatile @Nullable Map<@Nullable Object, @Nullable Object> index;

  FrozenMap(Pairs pairs, boolean arbitrary) {
    this.pairs = pairs;
    this.arbitrary = arbitrary;
  }

  Pairs pairs() {
    return pairs;
  }

  @Override
  public boolean hasArbitraryOrder() {
    return arbitrary;
  }

  boolean hasDistinctKeys() {
    return index().size() == size();
  }

  @Override
  public int size() {
    return pairs.size();
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return size() > MOST_SCANNED ? index().containsKey(key) : scanFor(key) >= 0;
  }

  @Override
  public @Nullable Object get(@Nullable Object key) {
    if (size() > MOST_SCANNED) {
      return index().get(key);
    }
    int position = scanFor(key);
    return position < 0 ? null : pairs.values()[position];
  }

  private int scanFor(@Nullable Object key) {
    return Arrays.asList(pairs.keys()).indexOf(key);
  }

  private Map<@Nullable Object, @Nullable Object> index() {
    Map<@Nullable Object, @Nullable Object> made = index;
    if (made == null) {
      made = new HashMap<>(this);
      index = made;
    }
    return made;
  }

  @Override
  public void forEach(BiConsumer<? super @Nullable Object, ? super @Nullable Object> action) {
    for (int i = 0; i < size(); i++) {
      action.accept(pairs.keys()[i], pairs.values()[i]);
    }
  }

  @Override
  public Set<Entry<@Nullable Object, @Nullable Object>> entrySet() {
    return new View<>(i -> new SimpleImmutableEntry<>(pairs.keys()[i], pairs.values()[i]));
  }

  @Override
  public Keys keySet() {
    return new Keys();
  }

  /** The keys, which are also how a frozen set is kept. */
  final class Keys extends View<@Nullable Object> implements Order.Aware {
    private Keys() {
      super(i -> pairs.keys()[i]);
    }

    @Nullable Object[] array() {
      return pairs.keys();
    }

    @Override
    public boolean contains(@Nullable Object key) {
      return containsKey(key);
    }

    @Override
    public boolean hasArbitraryOrder() {
      return arbitrary;
    }
  }

  private class View<E extends @Nullable Object> extends AbstractSet<E> {
    private final IntFunction<E> elementAt;

    View(IntFunction<E> elementAt) {
      this.elementAt = elementAt;
    }

    @Override
    public int size() {
      return pairs.size();
    }

    @Override
    public Iterator<E> iterator() {
      return new Iterator<>() {
        private int next;

        @Override
        public boolean hasNext() {
          return next < pairs.size();
        }

        @Override
        public E next() {
          if (!hasNext()) {
            throw new NoSuchElementException();
          }
          return elementAt.apply(next++);
        }
      };
    }
  }
}
