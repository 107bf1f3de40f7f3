package dev.escrow.internal.codec.frozen;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.value.Fields;
import dev.escrow.internal.codec.value.Refusal;
import java.io.Serializable;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.Stream;

/** Works out the shape of a type and of all that it can hold. Used once, on one thread. */
final class Shapes {
  private static final Set<Class<?>> SETS = Set.of(Set.class, SortedSet.class, NavigableSet.class);
  private static final Set<Class<?>> MAPS = Set.of(Map.class, SortedMap.class, NavigableMap.class);

  /** The supertypes of a record that Jackson makes nothing of. */
  private static final Set<Class<?>> NEUTRAL =
      Set.of(Record.class, Comparable.class, Serializable.class);

  private final Map<JavaType, Shape> known = new HashMap<>();
  private int depth;

  /** Whether every type met so far can be frozen. */
  private boolean allImmutable = true;

  /** Whether the standard mapper treats every type met so far just as the shapes assume. */
  private boolean allPlain = true;

  Freezer freezerOf(Class<?> type) {
    Shape root = of(Json.STANDARD.typeOf(type));
    return allImmutable ? new Freezer(root, allPlain) : new Freezer(null, false);
  }

  private Shape of(JavaType type) {
    Shape shape = known.get(type);
    if (shape == null) {
      // The depth ends a generic type that expands for ever.
      shape = ++depth > Refusal.MAX_DEPTH || !allImmutable ? mutable() : find(type);
      depth--;
      known.put(type, shape);
    }
    return shape;
  }

  private Shape find(JavaType type) {
    Class<?> raw = type.getRawClass();
    if (Leaf.covers(raw)) {
      return new Leaf(raw);
    } else if (raw == Optional.class) {
      Shape content = of(type.containedTypeOrUnknown(0));
      allPlain &= content.readsNullAsNull();
      return new OptionalShape(content);
    } else if (raw == List.class || raw == Collection.class) {
      return new ListShape(of(type.getContentType()));
    } else if (SETS.contains(raw)) {
      return new KeyedShape(of(type.getContentType()), null, raw != Set.class);
    } else if (MAPS.contains(raw)) {
      Shape keys = of(type.getKeyType());
      allPlain &= keys instanceof Leaf;
      return new KeyedShape(keys, of(type.getContentType()), raw != Map.class);
    } else if (raw.isRecord()) {
      return record(type);
    }
    return raw.isInterface() && raw.isSealed() ? sealed(type) : mutable();
  }

  private Shape record(JavaType type) {
    Class<?> raw = type.getRawClass();
    RecordShape shape;
    try {
      shape = new RecordShape(raw);
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      return mutable();
    }
    known.put(type, shape);
    List<Shape> parts = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (var component : raw.getRecordComponents()) {
      var types = TypeFactory.defaultInstance();
      parts.add(of(types.resolveMemberType(component.getGenericType(), type.getBindings())));
      names.add(component.getName());
    }
    shape.setParts(parts);
    allPlain =
        allPlain && allImmutable && isUnadorned(raw) && Json.STANDARD.isObjectOf(type, names);
    return shape;
  }

  private Shape sealed(JavaType type) {
    Map<Class<?>, Shape> cases = new HashMap<>();
    var shape = new SealedShape(cases);
    known.put(type, shape);
    addCases(type.getRawClass(), cases);
    allPlain =
        allPlain
            && allImmutable
            && cases.keySet().stream().allMatch(Class::isRecord)
            && Json.STANDARD.canRead(type);
    return shape;
  }

  private void addCases(Class<?> sealed, Map<Class<?>, Shape> cases) {
    for (Class<?> permitted : sealed.getPermittedSubclasses()) {
      if (permitted.isInterface() && permitted.isSealed()) {
        addCases(permitted, cases);
      } else {
        cases.put(permitted, of(Json.STANDARD.typeOf(permitted)));
      }
    }
  }

  private Shape mutable() {
    allImmutable = false;
    return new SealedShape(Map.of());
  }

  /** Whether no annotation, type parameter or supertype can change how a record is written. */
  private static boolean isUnadorned(Class<?> record) {
    List<Class<?>> lineage = ClassUtil.findRawSuperTypes(record, Object.class, true);
    return lineage.stream()
        .filter(type -> !NEUTRAL.contains(type))
        .allMatch(
            type ->
                !Fields.isJdk(type)
                    && type.getTypeParameters().length == 0
                    && annotatable(type).noneMatch(Shapes::hasJacksonAnnotation));
  }

  private static Stream<AnnotatedElement> annotatable(Class<?> type) {
    List<AnnotatedElement> elements = new ArrayList<>(List.of(type));
    elements.addAll(List.of(type.getDeclaredFields()));
    Stream.concat(Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
        .forEach(
            executable -> {
              elements.add(executable);
              elements.addAll(List.of(executable.getParameters()));
            });
    return elements.stream();
  }

  /** The annotations that the mapper overrules, or that ask for what it does anyway. */
  private static boolean isInert(Annotation annotation, AnnotatedElement element) {
    if (annotation instanceof JsonIgnore) {
      return element instanceof Method method
          && method.getDeclaringClass().isRecord()
          && method.getParameterCount() == 0
          && Arrays.stream(method.getDeclaringClass().getRecordComponents())
              .noneMatch(component -> component.getName().equals(method.getName()));
    }
    return annotation instanceof JsonInclude
        || annotation instanceof JsonPropertyOrder
        || (annotation instanceof JsonIgnoreProperties ignored && ignored.value().length == 0);
  }

  private static boolean hasJacksonAnnotation(AnnotatedElement element) {
    return Arrays.stream(element.getAnnotations())
        .filter(annotation -> !isInert(annotation, element))
        .map(Annotation::annotationType)
        .anyMatch(
            type ->
                type.isAnnotationPresent(JacksonAnnotation.class)
                    || type.isAnnotationPresent(JacksonAnnotationsInside.class)
                    || type.getPackageName().equals("java.beans"));
  }
}
