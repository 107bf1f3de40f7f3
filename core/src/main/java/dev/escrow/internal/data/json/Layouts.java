package dev.escrow.internal.data.json;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.ser.AnyGetterWriter;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.Converter;
import dev.escrow.internal.data.value.Refusal;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Tells which JSON objects have declared properties, and what they are. A tree cannot tell. */
final class Layouts {
  /** The type of JSON that we cannot see into. */
  static final JavaType OPAQUE = TypeFactory.unknownType();

  /** A declared property. A derived one is written, and ignored when read. */
  record Property(JavaType type, List<String> aliases, boolean derived) {}

  /**
   * The properties of a record or a bean.
   *
   * @param closed whether it can have no others, except for its tag
   */
  record Layout(Map<String, Property> properties, boolean closed) {
    static final Layout NONE = new Layout(Map.of(), false);
  }

  /** A JSON object's layout, with the property that names its case, if it has one. */
  record Resolved(Layout layout, @Nullable String tag) {}

  private final ObjectMapper mapper;
  private final Map<JavaType, Layout> layouts = new ConcurrentHashMap<>();
  private final Map<JavaType, List<TypeDeserializer>> tags = new ConcurrentHashMap<>();

  Layouts(ObjectMapper mapper) {
    this.mapper = mapper;
  }

  boolean isBean(Class<?> type) {
    return serializerOf(mapper.constructType(type)) instanceof BeanSerializer;
  }

  /** What an {@code Optional} holds, or else the type itself. */
  static JavaType unwrapped(JavaType type) {
    return type.isReferenceType() ? unwrapped(type.getReferencedType()) : type;
  }

  /** The layout of an object that stands where this type is declared. */
  Resolved resolve(JavaType declared, JsonNode object) {
    List<TypeDeserializer> tagged = tags.computeIfAbsent(declared, this::findTag);
    if (tagged.isEmpty()) {
      return new Resolved(of(declared), null);
    }
    TypeDeserializer cases = tagged.get(0);
    String tag = cases.getPropertyName();
    JavaType actual = null;
    if (cases.getTypeInclusion() != JsonTypeInfo.As.WRAPPER_OBJECT && tag != null) {
      actual = caseNamed(cases, object.path(tag).asText());
    }
    return new Resolved(actual == null ? Layout.NONE : of(actual), tag);
  }

  /** The classes that the root type holds in more than one place: a game can move their values. */
  Set<Class<?>> repeatedIn(JavaType root) {
    Map<Class<?>, Integer> places = new HashMap<>();
    count(root, places, new HashSet<>());
    places.values().removeIf(count -> count == 1);
    return places.keySet();
  }

  private void count(JavaType declared, Map<Class<?>, Integer> places, Set<JavaType> seen) {
    JavaType type = unwrapped(declared);
    if (type.isContainerType()) {
      if (seen.add(type)) {
        count(type.getContentType(), places, seen);
      }
      return;
    }
    // The count also ends a generic type that expands for ever.
    if (places.merge(type.getRawClass(), 1, Integer::sum) > Refusal.MAX_DEPTH || !seen.add(type)) {
      return;
    }
    of(type).properties().values().forEach(property -> count(property.type(), places, seen));
    var config = mapper.getSerializationConfig();
    var annotated = config.introspectClassAnnotations(type).getClassInfo();
    for (NamedType sub :
        mapper.getSubtypeResolver().collectAndResolveSubtypesByClass(config, annotated)) {
      if (sub.getType() != type.getRawClass()) {
        count(mapper.constructType(sub.getType()), places, seen);
      }
    }
  }

  Layout of(JavaType type) {
    return layouts.computeIfAbsent(type, this::findLayout);
  }

  private Layout findLayout(JavaType type) {
    // An abstract type is read as some other class, which may have more properties.
    if (type.isJavaLangObject()
        || type.isAbstract()
        || isReadAsAnother(type.getRawClass().getAnnotation(JsonDeserialize.class), type)
        || !(serializerOf(type) instanceof BeanSerializer bean)) {
      return Layout.NONE;
    }
    Map<String, Property> properties = new LinkedHashMap<>();
    boolean closed =
        !bean.usesObjectId()
            && mapper.getSerializationConfig().introspect(type).findAnyGetter() == null;
    for (var writers = bean.properties(); writers.hasNext(); ) {
      if (writers.next() instanceof BeanPropertyWriter writer
          && !writer.isUnwrapping()
          && !AnyGetterWriter.class.isInstance(writer)) {
        properties.put(writer.getName(), describe(writer));
      } else {
        closed = false;
      }
    }
    return new Layout(properties, closed);
  }

  private static Property describe(BeanPropertyWriter writer) {
    boolean custom =
        isWrittenAsAnother(writer.getAnnotation(JsonSerialize.class))
            || isReadAsAnother(writer.getAnnotation(JsonDeserialize.class), writer.getType())
            || writer.getAnnotation(JsonTypeInfo.class) != null;
    JsonAlias alias = writer.getAnnotation(JsonAlias.class);
    JsonProperty declared = writer.getAnnotation(JsonProperty.class);
    return new Property(
        custom ? OPAQUE : writer.getType(),
        alias == null ? List.of() : List.of(alias.value()),
        declared != null && declared.access() == JsonProperty.Access.READ_ONLY);
  }

  private static boolean isWrittenAsAnother(@Nullable JsonSerialize how) {
    return how != null
        && (how.using() != JsonSerializer.None.class
            || how.contentUsing() != JsonSerializer.None.class
            || how.converter() != Converter.None.class
            || how.contentConverter() != Converter.None.class
            || how.as() != Void.class
            || how.contentAs() != Void.class);
  }

  private static boolean isReadAsAnother(@Nullable JsonDeserialize how, JavaType declared) {
    return how != null
        && (how.contentAs() != Void.class
            || (how.as() != Void.class
                && how.as() != declared.getRawClass()
                && !declared.isContainerType()));
  }

  private @Nullable JsonSerializer<?> serializerOf(JavaType type) {
    try {
      return mapper.getSerializerProviderInstance().findValueSerializer(type);
    } catch (JsonMappingException e) {
      return null; // Writing such a value fails, and says why.
    }
  }

  private List<TypeDeserializer> findTag(JavaType type) {
    try {
      TypeDeserializer cases = mapper.getDeserializationConfig().findTypeDeserializer(type);
      return cases == null ? List.of() : List.of(cases);
    } catch (JsonMappingException e) {
      throw Failures.explain(e, Refusal::incompatible);
    }
  }

  private @Nullable JavaType caseNamed(TypeDeserializer cases, String name) {
    try {
      return cases.getTypeIdResolver().typeFromId(mapper.getSerializerProviderInstance(), name);
    } catch (IOException | RuntimeException e) {
      return null; // Decoding fails on it next, with the path.
    }
  }
}
