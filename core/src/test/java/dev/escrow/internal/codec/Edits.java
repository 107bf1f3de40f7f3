package dev.escrow.internal.codec;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Seeded edits to a profile of every shape, a few of which make it unstorable. */
final class Edits {
  enum Colour {
    RED,
    BLUE {}
  }

  sealed interface Thing {}

  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  @JsonIgnoreProperties(ignoreUnknown = true)
  record Gem(String name, double weight, Colour colour, Optional<Instant> found) implements Thing {
    @JsonIgnore
    public String getName() {
      return "a " + name;
    }
  }

  record Pouch(List<Thing> things) implements Thing {}

  record Copied(List<String> list, Set<String> set, Map<String, Thing> map) implements Thing {
    Copied {
      list = List.copyOf(list);
      set = Set.copyOf(set);
      map = Map.copyOf(map);
    }
  }

  /** Reads back as another value, unless it is zero. */
  record Doubling(int number) implements Thing {
    Doubling {
      number *= 2;
    }
  }

  /** Writes another value than it holds, if that is negative. */
  record Masking(int number) implements Thing {
    @Override
    public int number() {
      return Math.abs(number);
    }
  }

  record Profile(
      long coins,
      BigDecimal debt,
      Collection<Thing> things,
      Map<String, Thing> named,
      Set<Thing> unique,
      SortedMap<Integer, String> ranks,
      Copied copied) {}

  static final Profile EMPTY =
      new Profile(
          0,
          null,
          List.of(),
          Map.of(),
          Set.of(),
          new TreeMap<>(),
          new Copied(List.of(), Set.of(), Map.of()));

  private final Random random;

  Edits(long seed) {
    random = new Random(seed);
  }

  Profile edit(Profile p) {
    return new Profile(
        sometimes(p.coins, old -> random.nextLong() >> random.nextInt(64)),
        sometimes(
            p.debt,
            old ->
                oneIn(20)
                    ? BigDecimal.TEN.pow(1000)
                    : BigDecimal.valueOf(random.nextInt(), random.nextInt(9) - 4)),
        sometimes(
            p.things,
            old -> oneIn(30) ? new HashSet<>(old) : list(old, this::nullableThing, this::edit)),
        sometimes(p.named, old -> map(old, this::nullableThing)),
        sometimes(p.unique, old -> set(list(old, this::nullableThing, this::edit))),
        sometimes(p.ranks, this::ranks),
        sometimes(p.copied, this::copied));
  }

  private Thing edit(Thing thing) {
    if (thing instanceof Pouch pouch) {
      return new Pouch(list(pouch.things, this::nullableThing, this::edit));
    }
    return thing instanceof Gem gem ? new Gem(text(), gem.weight, gem.colour, gem.found) : thing();
  }

  private Copied copied(Copied old) {
    Map<String, Thing> map = new HashMap<>(sometimes(old.map, m -> map(m, this::thing)));
    map.remove(null);
    return new Copied(
        list(old.list, this::text, text -> text + text()),
        sometimes(old.set, set -> set(list(new TreeSet<>(set), this::text, text -> text()))),
        map);
  }

  private SortedMap<Integer, String> ranks(SortedMap<Integer, String> old) {
    SortedMap<Integer, String> ranks =
        new TreeMap<>(oneIn(10) ? Comparator.<Integer>reverseOrder() : null);
    ranks.putAll(old);
    ranks.remove(random.nextInt(9));
    ranks.put(random.nextInt(9), text());
    return ranks;
  }

  private <E> List<E> list(Collection<E> old, Supplier<E> fresh, UnaryOperator<E> change) {
    List<E> list = new ArrayList<>(old);
    for (int edits = random.nextInt(4); edits > 0; edits--) {
      int at = random.nextInt(list.size() + 1);
      switch (at == list.size() ? 0 : random.nextInt(6)) {
        case 1 -> list.remove(at);
        case 2 -> list.set(at, change.apply(list.get(at)));
        case 3 -> list.add(list.get(at));
        case 4 -> Collections.shuffle(list, random);
        default -> list.add(at, fresh.get());
      }
    }
    return oneIn(3) ? list.stream().toList() : list;
  }

  private <E> Set<E> set(List<E> elements) {
    Set<E> set =
        oneIn(10)
            ? Collections.newSetFromMap(new IdentityHashMap<>())
            : oneIn(2) ? new HashSet<>() : new LinkedHashSet<>();
    set.addAll(elements);
    return oneIn(4) && !set.contains(null) ? Set.copyOf(set) : set;
  }

  @SuppressWarnings("IdentityHashMapUsage") // It can hold equal keys.
  private Map<String, Thing> map(Map<String, Thing> old, Supplier<Thing> fresh) {
    Map<String, Thing> map =
        oneIn(10)
            ? new IdentityHashMap<>(old)
            : oneIn(2) ? new HashMap<>(old) : new LinkedHashMap<>(old);
    List<String> keys = map.keySet().stream().sorted().toList();
    if (!keys.isEmpty()) {
      String key = keys.get(random.nextInt(keys.size()));
      switch (random.nextInt(4)) {
        case 0 -> map.remove(key);
        case 1 -> map.put(key, edit(map.get(key)));
        case 2 -> map.put(text(), map.get(key));
        default -> {}
      }
    }
    if (oneIn(2)) {
      map.put(oneIn(40) ? null : text(), fresh.get());
    }
    return oneIn(4) && !map.containsKey(null) && !map.containsValue(null)
        ? Map.copyOf(new HashMap<>(map))
        : map;
  }

  private Thing nullableThing() {
    return oneIn(15) ? null : thing();
  }

  @SuppressWarnings("NullOptional")
  private Thing thing() {
    return switch (random.nextInt(16)) {
      case 0 -> new Doubling(random.nextInt(2));
      case 1 -> new Masking(random.nextInt(3) - 1);
      case 2 -> copied(EMPTY.copied);
      case 3, 4, 5 -> edit(new Pouch(List.of()));
      default -> {
        var found =
            Optional.of(Instant.ofEpochSecond(random.nextInt(), random.nextInt()))
                .filter(at -> oneIn(2));
        double weight = oneIn(30) ? Double.NaN : Double.longBitsToDouble(random.nextLong());
        yield new Gem(
            text(), weight, oneIn(2) ? Colour.RED : Colour.BLUE, oneIn(30) ? null : found);
      }
    };
  }

  private String text() {
    List<String> odd =
        List.of("é", "\"", "\\", "\0", "\n", "😀", "\ud800", "\uffff", "\u007f", "@type");
    return (oneIn(4) ? odd.get(random.nextInt(odd.size())) : "k") + random.nextInt(30);
  }

  private <V> V sometimes(V old, UnaryOperator<V> change) {
    return oneIn(4) ? change.apply(old) : old;
  }

  private boolean oneIn(int n) {
    return random.nextInt(n) == 0;
  }
}
