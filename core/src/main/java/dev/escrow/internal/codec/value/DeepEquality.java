package dev.escrow.internal.codec.value;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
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
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with what was read back from its encoding. It goes by fields where it can, since
 * a class may have no {@code equals}, or one that overlooks the very field that was lost. The copy
 * must also behave the same: its collections keep their rules, and what was one object stays one.
 */
public final class DeepEquality {
  private static final Rule BY_EQUALS = (made, read, place) -> compareByEquals(made, read);
  private static final String CHANGED =
      "would not read back equal: writing or reading it changes it, or leaves it out";

  private final Predicate<Class<?>> opaque;
  private final BiFunction<Class<?>, Field, FieldUse> uses;
  private final Map<Class<?>, Rule> rules = new ConcurrentHashMap<>();

  /** What a codec does with a field. */
  public enum FieldUse {
    STORED,
    /** The game has asked not to store it. */
    IGNORED,
    /** Not stored, so it must follow from the rest. */
    OVERLOOKED
  }

  private interface Rule {
    void compare(Object made, Object read, Place place);
  }

  private record Part(Field field, boolean overlooked, boolean changesInPlace) {}

  /**
   * Makes a comparison for one codec.
   *
   * @param opaque the classes whose fields the codec does not follow, so their {@code equals}
   *     decides
   */
  public DeepEquality(Predicate<Class<?>> opaque, BiFunction<Class<?>, Field, FieldUse> uses) {
    this.opaque = opaque;
    this.uses = uses;
  }

  /** Throws a {@link Refusal} at the first difference, NaN or infinity. */
  public void require(Object made, Object read) {
    if (!compareIfSimple(made, read)) {
      ruleOf(made).compare(made, read, new Place(made, null, null, Place.CONTENT, false));
    }
  }

  private void compare(@Nullable Object made, @Nullable Object read, Place outer, int index) {
    compare(made, read, outer, null, index, outer.changesInPlace());
  }

  private void compare(
      @Nullable Object made,
      @Nullable Object read,
      Place outer,
      @Nullable String property,
      int index,
      boolean changesInPlace) {
    if (made == null && read != null) {
      throw Refusal.invalid("is null, but would read back as a " + read.getClass().getTypeName());
    } else if (made == null || read == null) {
      check(made == read);
    } else if (!compareIfSimple(made, read)) {
      ruleOf(made).compare(made, read, new Place(made, outer, property, index, changesInPlace));
    }
  }

  private static boolean compareIfSimple(Object made, Object read) {
    boolean simple =
        made instanceof String
            || made instanceof Integer
            || made instanceof Long
            || made instanceof Enum
            || made instanceof Boolean;
    if (simple) {
      compareByEquals(made, read);
    }
    return simple;
  }

  private Rule ruleOf(Object value) {
    Rule rule = rules.get(value.getClass());
    return rule != null ? rule : rules.computeIfAbsent(value.getClass(), this::ruleFor);
  }

  private Rule ruleFor(Class<?> type) {
    if (JsonNode.class.isAssignableFrom(type)) {
      return (made, read, place) -> {
        if (!place.changesInPlace()
            || ((JsonNode) made).isValueNode()
            || place.isFirstVisit(read)) {
          JsonNode copy = as(JsonNode.class, read, made);
          check(((JsonNode) made).equals((a, b) -> isSameLeaf(a, b) ? 0 : 1, copy));
        }
      };
    } else if (type.isArray()) {
      return this::compareArrays;
    } else if (type == Optional.class) {
      return wrapper(Optional.class, it -> ((Optional<?>) it).orElse(null));
    } else if (type == AtomicReference.class) {
      return once(wrapper(AtomicReference.class, it -> ((AtomicReference<?>) it).get()));
    } else if (Map.class.isAssignableFrom(type)) {
      return container(type, this::compareMaps);
    } else if (Collection.class.isAssignableFrom(type)) {
      return container(type, this::compareCollections);
    } else if (Enum.class.isAssignableFrom(type)
        || (!type.isRecord() && hasEquals(type) && (Fields.isJdk(type) || opaque.test(type)))) {
      return BY_EQUALS;
    } else if (Fields.isJdk(type)) {
      return once(
          (made, read, place) -> check(made.toString().equals(as(type, read, made).toString())));
    }
    return isValueClass(type) ? byFields(type) : once(byFields(type));
  }

  private Rule wrapper(Class<?> type, Function<Object, @Nullable Object> content) {
    return (made, read, place) ->
        compare(content.apply(made), content.apply(as(type, read, made)), place, Place.CONTENT);
  }

  /** For an object that can change, or that equals only itself. */
  private static Rule once(Rule rule) {
    return (made, read, place) -> {
      if (place.isFirstVisit(read)) {
        rule.compare(made, read, place);
      }
    };
  }

  private static boolean isValueClass(Class<?> type) {
    return hasEquals(type)
        && Fields.of(type).stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
  }

  private static boolean hasEquals(Class<?> type) {
    try {
      return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("every class has equals", e);
    }
  }

  /** A game's subclass of a JDK collection may hold more than its elements. */
  private Rule container(Class<?> type, Rule elements) {
    Rule fields =
        Containers.extendsJdkContainer(type) && !Fields.of(type).isEmpty() ? byFields(type) : null;
    return (made, read, place) -> {
      if (place.changesInPlace() && Containers.isMutable(made) && !place.isFirstVisit(read)) {
        return;
      }
      String lost =
          made == read ? null : Containers.lostBehaviour(made, read, place.changesInPlace());
      if (lost != null) {
        throw Refusal.invalid(
            ("is a %s that would read back without %s; create it in the initializer of a bean's"
                    + " field, or copy into one in the constructor or the setter")
                .formatted(type.getTypeName(), lost));
      }
      elements.compare(made, read, place);
      if (fields != null) {
        fields.compare(made, read, place);
      }
    };
  }

  private Rule byFields(Class<?> type) {
    Fields.requireOpen(type);
    boolean isRecord = type.isRecord();
    boolean isValue = isValueClass(type);
    Part[] parts =
        Fields.of(type).stream()
            .filter(field -> uses.apply(type, field) != FieldUse.IGNORED)
            .map(
                field ->
                    new Part(
                        field,
                        uses.apply(type, field) == FieldUse.OVERLOOKED,
                        !isValue || Cloneable.class.isAssignableFrom(field.getType())))
            .toArray(Part[]::new);
    return (made, read, place) -> {
      if (read.getClass() != type) {
        throw changedType(made, read);
      } else if (isValue && !isRecord && place.isBackReference()) {
        return; // The codec restored it, and its target is being compared.
      }
      for (Part part : parts) {
        if (Fields.haveSameWholeNumber(part.field, made, read)) {
          continue;
        }
        String name = part.field.getName();
        try {
          Object own = Fields.read(part.field, made);
          compare(own, Fields.read(part.field, read), place, name, 0, part.changesInPlace);
        } catch (Refusal refusal) {
          throw (part.overlooked ? notStored() : refusal).inProperty(name);
        }
      }
    };
  }

  private void compareArrays(Object made, Object read, Place place) {
    if (!read.getClass().isArray()) {
      throw changedType(made, read);
    } else if (Array.getLength(made) > 0 && !place.isFirstVisit(read)) {
      return;
    }
    if (made instanceof Object[] || made instanceof double[] || made instanceof float[]) {
      compareInOrder(Order.elementsOf(made), Order.elementsOf(read), place);
    } else {
      check(Objects.deepEquals(made, read));
    }
  }

  private void compareCollections(Object made, Object read, Place place) {
    Collection<?> before = (Collection<?>) made;
    Collection<?> after = as(Collection.class, read, made);
    if ((made instanceof Set) != (read instanceof Set)) {
      throw changedType(made, read);
    } else if (!(made instanceof Set) || keepsOrder(made, read, place)) {
      compareInOrder(before.toArray(), after.toArray(), place);
    } else if (before.stream().allMatch(e -> e == null || ruleOf(e) == BY_EQUALS)) {
      before.forEach(DeepEquality::requireFinite);
      check(before.size() == after.size() && after.containsAll(before));
    } else {
      compareInOrder(Order.sorted(before), Order.sorted(after), place);
    }
  }

  private static boolean keepsOrder(Object made, Object read, Place place) {
    return (made instanceof SortedSet && read instanceof SortedSet)
        || (made instanceof LinkedHashSet
            && (read instanceof LinkedHashSet || place.changesInPlace()));
  }

  private void compareInOrder(Object[] made, Object[] read, Place place) {
    check(made.length == read.length);
    for (int i = 0; i < made.length; i++) {
      try {
        compare(made[i], read[i], place, i);
      } catch (Refusal refusal) {
        throw refusal.inElement(i);
      }
    }
  }

  private void compareMaps(Object made, Object read, Place place) {
    Map<?, ?> before = (Map<?, ?>) made;
    Map<?, ?> after = as(Map.class, read, made);
    check(before.size() == after.size());
    if (before instanceof LinkedHashMap
        ? !(after instanceof LinkedHashMap) && place.changesInPlace()
        : before instanceof SortedMap && after instanceof SortedMap) {
      Iterator<?> keys = after.keySet().iterator();
      if (!before.keySet().stream().allMatch(key -> Objects.equals(key, keys.next()))) {
        throw Refusal.invalid("would read back in another order; declare it as a LinkedHashMap");
      }
    }
    try {
      before.forEach(
          (key, value) -> {
            requireFinite(key);
            // A look-up would disturb a map in access order that is compared with itself.
            Object found = before == after ? value : after.get(key);
            if (found == null && !after.containsKey(key)) {
              throw Refusal.invalid(
                  "has a key that would not read back equal; use strings, numbers or enums as keys");
            }
            compare(value, found, place, Place.ENTRY);
          });
    } catch (Refusal refusal) {
      throw refusal.inEntry();
    }
  }

  /** A tree promises the values of its numbers and bytes, but not the kinds of their nodes. */
  private static boolean isSameLeaf(JsonNode made, JsonNode read) {
    requireFinite(made.numberValue());
    if (made.isPojo()) {
      throw Refusal.invalid("holds a Java object, which would read back as JSON; use valueToTree");
    } else if (!made.isNumber() || !read.isNumber()) {
      return made.isBinary() ? made.asText().equals(read.asText()) : made.equals(read);
    } else if (made.isFloat()) {
      return made.floatValue() == read.floatValue();
    }
    return made.isDouble()
        ? made.doubleValue() == read.doubleValue()
        : made.decimalValue().compareTo(read.decimalValue()) == 0
            || (read.isDouble() && made.doubleValue() == read.doubleValue());
  }

  private static void compareByEquals(Object made, Object read) {
    requireFinite(made);
    if (!made.equals(read)) {
      throw made.getClass() == read.getClass() ? Refusal.invalid(CHANGED) : changedType(made, read);
    }
  }

  private static void requireFinite(@Nullable Object value) {
    if ((value instanceof Double d && !Double.isFinite(d))
        || (value instanceof Float f && !Float.isFinite(f))
        || (value instanceof OptionalDouble o && !Double.isFinite(o.orElse(0)))) {
      throw Refusal.invalid("is NaN or infinite");
    }
  }

  private static <C> C as(Class<C> type, Object read, Object made) {
    if (!type.isInstance(read)) {
      throw changedType(made, read);
    }
    return type.cast(read);
  }

  private static void check(boolean same) {
    if (!same) {
      throw Refusal.invalid(CHANGED);
    }
  }

  private static Refusal notStored() {
    return Refusal.invalid(
        "would not read back equal, because the field is not stored; store it with a getter of its"
            + " name or with @JsonProperty (only a cache that can be lost should be transient)");
  }

  private static Refusal changedType(Object made, Object read) {
    return Refusal.invalid(
        "is a %s, but would read back as a %s"
            .formatted(made.getClass().getTypeName(), read.getClass().getTypeName()));
  }
}
