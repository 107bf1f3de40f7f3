package dev.escrow.internal.data.value;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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
  static List<Field> of(Class<?> type) {
    return STATE.get(type);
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

  private static List<Field> find(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> owner = type; owner != null && !isJdk(owner); owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        boolean lasts = (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0;
        if (lasts && !field.isSynthetic() && field.trySetAccessible()) {
          fields.add(field);
        }
      }
    }
    fields.sort(
        Comparator.comparing((Field field) -> field.isAnnotationPresent(JsonIgnore.class))
            .thenComparing(Field::getName));
    return List.copyOf(fields);
  }
}
