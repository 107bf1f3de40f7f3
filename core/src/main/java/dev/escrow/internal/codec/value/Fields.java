package dev.escrow.internal.codec.value;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that hold an object's lasting state. */
public final class Fields {
  private static final ClassValue<List<Field>> STATE =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return find(type);
        }
      };

  private Fields() {}

  /** Whether the JDK defines this class, so that its fields are none of our business. */
  public static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  /**
   * The readable fields that are neither static nor transient: by name, with unstored ones last.
   */
  public static List<Field> of(Class<?> type) {
    return STATE.get(type);
  }

  /** The fields that need not last. */
  public static List<Field> transientOf(Class<?> type) {
    return declaredIn(type).filter(field -> Modifier.isTransient(field.getModifiers())).toList();
  }

  /** Refuses a class whose module hides its fields: a value lost in one would go unnoticed. */
  static void requireOpen(Class<?> type) {
    Module escrow = Fields.class.getModule();
    for (Class<?> owner = type; owner != null && !isJdk(owner); owner = owner.getSuperclass()) {
      if (!owner.getModule().isOpen(owner.getPackageName(), escrow)) {
        throw Refusal.invalid(
            "cannot be checked, because %s does not open %s to %s"
                .formatted(owner.getModule(), owner.getPackageName(), escrow));
      }
    }
  }

  /** Reads a field that has been made accessible. */
  public static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Whether a field is an int or a long, and equal in both objects. It boxes nothing. */
  static boolean haveSameWholeNumber(Field field, Object first, Object second) {
    try {
      return (field.getType() == int.class || field.getType() == long.class)
          && field.getLong(first) == field.getLong(second);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<Field> find(Class<?> type) {
    return declaredIn(type)
        .filter(field -> !Modifier.isTransient(field.getModifiers()) && !isLazy(field))
        .filter(Field::trySetAccessible)
        .sorted(
            Comparator.comparing((Field field) -> field.isAnnotationPresent(JsonIgnore.class))
                .thenComparing(Field::getName))
        .toList();
  }

  /** Kotlin's {@code by lazy} is a cache of what the other fields give. */
  private static boolean isLazy(Field field) {
    return field.getType().getName().equals("kotlin.Lazy") && field.getName().endsWith("$delegate");
  }

  private static Stream<Field> declaredIn(Class<?> type) {
    return Stream.<Class<?>>iterate(
            type, owner -> owner != null && !isJdk(owner), Class::getSuperclass)
        .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic());
  }
}
