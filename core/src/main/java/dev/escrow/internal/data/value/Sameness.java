package dev.escrow.internal.data.value;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with what was read back from its encoding. It goes by fields where it can, since
 * a class may have no {@code equals}, or one that overlooks the very field that was lost.
 */
public final class Sameness {
  private static final Rule BY_EQUALS = (made, read, trail) -> compareByEquals(made, read);

  private final Predicate<Class<?>> opaque;
  private final Predicate<Field> ignored;
  private final Map<Class<?>, Rule> rules = new ConcurrentHashMap<>();

  private interface Rule {
    void compare(Object made, Object read, Trail trail);
  }

  /** The objects that enclose the one being compared. */
  private record Trail(Object owner, @Nullable Trail outer, int depth) {
    boolean passesThrough(Object value) {
      return owner == value || (outer != null && outer.passesThrough(value));
    }
  }

  /**
   * Makes a comparison for one codec.
   *
   * @param opaque the classes whose fields the codec does not follow, so their {@code equals}
   *     decides
   * @param ignored the fields that the game has asked not to store
   */
  public Sameness(Predicate<Class<?>> opaque, Predicate<Field> ignored) {
    this.opaque = opaque;
    this.ignored = ignored;
  }

  /** Throws a {@link Refusal} at the first difference, NaN or infinity. */
  public void require(Object made, Object read) {
    compare(made, read, null);
  }

  private void compare(@Nullable Object made, @Nullable Object read, @Nullable Trail outer) {
    if (made == null || read == null) {
      check(made == read);
    } else if (made instanceof String || made instanceof Integer || made instanceof Long) {
      compareByEquals(made, read);
    } else if (made instanceof Enum || made instanceof Boolean) {
      compareByEquals(made, read);
    } else {
      int depth = outer == null ? 0 : outer.depth + 1;
      // An Optional is a level here, and none in an encoding.
      if (depth > 2 * Refusal.MAX_DEPTH) {
        throw Refusal.tooDeep();
      }
      ruleOf(made).compare(made, read, new Trail(made, outer, depth));
    }
  }

  private Rule ruleOf(Object value) {
    Rule rule = rules.get(value.getClass());
    return rule != null ? rule : rules.computeIfAbsent(value.getClass(), this::ruleFor);
  }

  private Rule ruleFor(Class<?> type) {
    if (JsonNode.class.isAssignableFrom(type)) {
      return (made, read, trail) -> compareTrees((JsonNode) made, as(JsonNode.class, read, made));
    } else if (type.isArray()) {
      return this::compareArrays;
    } else if (type == Optional.class) {
      return (made, read, trail) ->
          compare(((Optional<?>) made).orElse(null), orNull(as(Optional.class, read, made)), trail);
    } else if (type == AtomicReference.class) {
      return (made, read, trail) ->
          compare(
              ((AtomicReference<?>) made).get(),
              as(AtomicReference.class, read, made).get(),
              trail);
    } else if (Map.class.isAssignableFrom(type)) {
      return withOwnFields(type, this::compareMaps);
    } else if (Collection.class.isAssignableFrom(type)) {
      return withOwnFields(type, this::compareCollections);
    } else if (goesByEquals(type)) {
      return BY_EQUALS;
    } else if (Fields.isJdk(type)) {
      return (made, read, trail) -> check(made.toString().equals(as(type, read, made).toString()));
    }
    return byFields(type);
  }

  private boolean goesByEquals(Class<?> type) {
    try {
      return !type.isRecord()
          && type.getMethod("equals", Object.class).getDeclaringClass() != Object.class
          && (Fields.isJdk(type) || Enum.class.isAssignableFrom(type) || opaque.test(type));
    } catch (NoSuchMethodException e) {
      throw new LinkageError("every class has equals", e);
    }
  }

  /** A game's subclass of a JDK collection may hold more than its elements. */
  private Rule withOwnFields(Class<?> type, Rule elements) {
    Class<?> base = type;
    while (!Fields.isJdk(base)) {
      base = Objects.requireNonNull(base.getSuperclass());
    }
    boolean onlyASkeleton = base == Object.class || base.getSimpleName().startsWith("Abstract");
    if (onlyASkeleton || Fields.of(type).isEmpty()) {
      return elements;
    }
    Rule fields = byFields(type);
    return (made, read, trail) -> {
      elements.compare(made, read, trail);
      fields.compare(made, read, trail);
    };
  }

  private Rule byFields(Class<?> type) {
    Fields.requireOpen(type);
    boolean isRecord = type.isRecord();
    Field[] fields =
        Fields.of(type).stream().filter(f -> isRecord || !ignored.test(f)).toArray(Field[]::new);
    return (made, read, trail) -> {
      if (read.getClass() != type) {
        throw changedType(made, read);
      } else if (!isRecord && trail.outer != null && trail.outer.passesThrough(made)) {
        return; // A back reference that the codec restored. Its target is being compared.
      }
      for (Field field : fields) {
        try {
          compare(Fields.read(field, made), Fields.read(field, read), trail);
        } catch (Refusal refusal) {
          throw refusal.inProperty(field.getName());
        }
      }
    };
  }

  private void compareArrays(Object made, Object read, Trail trail) {
    if (made instanceof Object[] || made instanceof double[] || made instanceof float[]) {
      if (!read.getClass().isArray()) {
        throw changedType(made, read);
      }
      compareInOrder(Order.elementsOf(made), Order.elementsOf(read), trail);
    } else {
      check(Objects.deepEquals(made, read));
    }
  }

  private void compareCollections(Object made, Object read, Trail trail) {
    Collection<?> before = (Collection<?>) made;
    Collection<?> after = as(Collection.class, read, made);
    if ((made instanceof Set) != (read instanceof Set)) {
      throw changedType(made, read);
    } else if (!(made instanceof Set) || keepsOrder(made, read)) {
      compareInOrder(before.toArray(), after.toArray(), trail);
    } else if (before.stream().allMatch(e -> e == null || ruleOf(e) == BY_EQUALS)) {
      before.forEach(Sameness::requireFinite);
      check(before.size() == after.size() && after.containsAll(before));
    } else {
      compareInOrder(Order.sorted(before), Order.sorted(after), trail);
    }
  }

  private static boolean keepsOrder(Object made, Object read) {
    return (made instanceof SortedSet && read instanceof SortedSet)
        || (made instanceof LinkedHashSet && read instanceof LinkedHashSet);
  }

  private void compareInOrder(Object[] made, Object[] read, Trail trail) {
    check(made.length == read.length);
    for (int i = 0; i < made.length; i++) {
      try {
        compare(made[i], read[i], trail);
      } catch (Refusal refusal) {
        throw refusal.inElement(i);
      }
    }
  }

  private void compareMaps(Object made, Object read, Trail trail) {
    Map<?, ?> before = (Map<?, ?>) made;
    Map<?, ?> after = as(Map.class, read, made);
    check(before.size() == after.size());
    if (before instanceof SortedMap && after instanceof SortedMap) {
      compareInOrder(before.keySet().toArray(), after.keySet().toArray(), trail);
    }
    try {
      before.forEach(
          (key, value) -> {
            requireFinite(key);
            Object found = after.get(key);
            if (found == null && !after.containsKey(key)) {
              throw Refusal.invalid(
                  "has a key that would not read back equal; use strings, numbers or enums as keys");
            }
            compare(value, found, trail);
          });
    } catch (Refusal refusal) {
      throw refusal.inEntry();
    }
  }

  /** A tree does not promise the width of its numbers, only their digits. */
  private static void compareTrees(JsonNode made, JsonNode read) {
    check(
        made.equals(
            (a, b) -> {
              requireFinite(a.numberValue());
              boolean numbers = a.isNumber() && b.isNumber();
              return (numbers ? a.asText().equals(b.asText()) : a.equals(b)) ? 0 : 1;
            },
            read));
  }

  private static void compareByEquals(Object made, Object read) {
    requireFinite(made);
    if (!made.equals(read)) {
      throw made.getClass() == read.getClass() ? changed() : changedType(made, read);
    }
  }

  private static void requireFinite(@Nullable Object value) {
    if ((value instanceof Double d && !Double.isFinite(d))
        || (value instanceof Float f && !Float.isFinite(f))
        || (value instanceof OptionalDouble o && !Double.isFinite(o.orElse(0)))) {
      throw Refusal.invalid("is NaN or infinite");
    }
  }

  private static @Nullable Object orNull(Optional<?> optional) {
    return optional.orElse(null);
  }

  private static <C> C as(Class<C> type, Object read, Object made) {
    if (!type.isInstance(read)) {
      throw changedType(made, read);
    }
    return type.cast(read);
  }

  private static void check(boolean same) {
    if (!same) {
      throw changed();
    }
  }

  private static Refusal changed() {
    return Refusal.invalid(
        "would not read back equal: it is not stored, or reading it changes it"
            + " (a field that need not last can be transient)");
  }

  private static Refusal changedType(Object made, Object read) {
    return Refusal.invalid(
        "is a %s, but would read back as a %s"
            .formatted(made.getClass().getTypeName(), read.getClass().getTypeName()));
  }
}
