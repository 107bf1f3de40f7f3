package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Recognises what the Kotlin compiler makes, without depending on Kotlin. */
final class Kotlin {
  private Kotlin() {}

  static boolean compiled(Class<?> type) {
    return Arrays.stream(type.getDeclaredAnnotations())
        .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
  }

  static boolean isDataClass(Class<?> type) {
    return compiled(type)
        && Arrays.stream(type.getDeclaredMethods())
            .anyMatch(method -> method.getName().startsWith("component1"));
  }

  static boolean isSupportedBy(ObjectMapper mapper) {
    AnnotationIntrospector all = mapper.getDeserializationConfig().getAnnotationIntrospector();
    return all.allIntrospectors().stream()
        .anyMatch(
            one -> one.getClass().getName().startsWith("com.fasterxml.jackson.module.kotlin"));
  }

  /** The one instance of an {@code object}, or null for any other class. */
  static @Nullable Object instanceOf(Class<?> type) {
    try {
      Field field = compiled(type) ? type.getDeclaredField("INSTANCE") : null;
      return field != null
              && field.getType() == type
              && Modifier.isStatic(field.getModifiers())
              && field.trySetAccessible()
          ? field.get(null)
          : null;
    } catch (ReflectiveOperationException anOrdinaryClass) {
      return null;
    }
  }

  /**
   * Reads an {@code object} as itself. By default Jackson makes a second one, which equals none.
   */
  static ValueInstantiator giving(Object instance) {
    return new ValueInstantiator.Base(instance.getClass()) {
      private static final long serialVersionUID = 1;

      @Override
      public boolean canCreateUsingDefault() {
        return true;
      }

      @Override
      public Object createUsingDefault(DeserializationContext context) {
        return instance;
      }
    };
  }
}
