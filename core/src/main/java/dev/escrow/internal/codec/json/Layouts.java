package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.introspect.ObjectIdInfo;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.ser.AnyGetterWriter;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.ser.impl.UnknownSerializer;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.Converter;
import com.fasterxml.jackson.databind.util.NameTransformer;
import dev.escrow.internal.codec.json.Accessors.Role;
import dev.escrow.internal.codec.value.Refusal;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Tells which JSON objects have declared properties, and what they are. A tree cannot tell. */
final class Layouts {
  /** The type of JSON that we cannot see into. */
  static final JavaType OPAQUE = TypeFactory.unknownType();

  enum Presence {
    REQUIRED,
    /** Stored data may lack it, and the class then supplies it. */
    INFERRED,
    /** It has no field. It is written, and ignored when read. */
    DERIVED
  }

  record Property(JavaType type, List<String> aliases, Presence presence, boolean readByJackson) {}

  /**
   * The properties of a record or a bean.
   *
   * @param transients the properties that are no longer stored
   * @param closed whether it can have no others, except for its tag
   */
  record Layout(Map<String, Property> properties, Set<String> transients, boolean closed) {
    static final Layout NONE = new Layout(Map.of(), Set.of(), false);
  }

  /**
   * A JSON value's own type.
   *
   * @param body the value, without the wrapper that names its case, if it has one
   * @param tag the property that names its case, if it has one
   */
  record Resolved(JavaType type, JsonNode body, boolean wrapped, @Nullable String tag) {}

  private final ObjectMapper mapper;
  private final Accessors accessors;
  private final Map<JavaType, Layout> layouts = new ConcurrentHashMap<>();
  private final Map<JavaType, Optional<TypeDeserializer>> tags = new ConcurrentHashMap<>();
  private final Map<JavaType, Optional<String>> objectIds = new ConcurrentHashMap<>();

  Layouts(ObjectMapper mapper, Accessors accessors) {
    this.mapper = mapper;
    this.accessors = accessors;
  }

  boolean isBean(Class<?> type) {
    return isBean(serializerOf(mapper.constructType(type)));
  }

  /** Jackson has a serializer of its own for a bean with no properties. */
  private static boolean isBean(@Nullable JsonSerializer<?> serializer) {
    return serializer instanceof BeanSerializer || serializer instanceof UnknownSerializer;
  }

  /** What an {@code Optional} holds, or else the type itself. */
  static JavaType unwrapped(JavaType type) {
    return type.isReferenceType() ? unwrapped(type.getReferencedType()) : type;
  }

  boolean isTagged(JavaType type) {
    return tagOf(type) != null;
  }

  /** The subtypes that a type's own annotations, or the mapper, name. */
  List<JavaType> casesOf(JavaType type) {
    var config = mapper.getSerializationConfig();
    var annotated = config.introspectClassAnnotations(type).getClassInfo();
    return mapper.getSubtypeResolver().collectAndResolveSubtypesByClass(config, annotated).stream()
        .filter(sub -> sub.getType() != type.getRawClass())
        .map(sub -> mapper.constructType(sub.getType()))
        .toList();
  }

  /** Finds the case of a value that stands where this type is declared. */
  Resolved resolve(JavaType declared, JsonNode node) {
    TypeDeserializer cases = tagOf(declared);
    if (cases == null) {
      return new Resolved(declared, node, false, null);
    }
    JsonTypeInfo.As inclusion = cases.getTypeInclusion();
    String tag = cases.getPropertyName();
    if (inclusion == JsonTypeInfo.As.WRAPPER_OBJECT && node.isObject() && node.size() == 1) {
      return unwrap(cases, node.fieldNames().next(), node.iterator().next(), node);
    } else if (inclusion == JsonTypeInfo.As.EXTERNAL_PROPERTY || tag == null) {
      return new Resolved(OPAQUE, node, false, null);
    } else if (node.isArray() && node.size() == 2 && node.get(0).isTextual()) {
      return unwrap(cases, node.get(0).asText(), node.get(1), node);
    }
    JavaType actual = node.has(tag) ? caseNamed(cases, node.get(tag).asText()) : null;
    return actual == null
        ? new Resolved(OPAQUE, node, false, null)
        : new Resolved(actual, node, false, tag);
  }

  private Resolved unwrap(TypeDeserializer cases, String name, JsonNode body, JsonNode wrapper) {
    JavaType actual = caseNamed(cases, name);
    return actual == null
        ? new Resolved(OPAQUE, wrapper, false, null)
        : new Resolved(actual, body, true, null);
  }

  /**
   * The property in which Jackson writes an id of its own making, for {@code @JsonIdentityInfo}.
   */
  Optional<String> generatedIdOf(JavaType type) {
    return objectIds.computeIfAbsent(
        type,
        key -> {
          var config = mapper.getSerializationConfig();
          var annotated = config.introspectClassAnnotations(type).getClassInfo();
          ObjectIdInfo id = config.getAnnotationIntrospector().findObjectIdInfo(annotated);
          return Optional.ofNullable(id)
              .map(info -> info.getPropertyName().getSimpleName())
              .filter(name -> !isProperty(type, name));
        });
  }

  private boolean isProperty(JavaType type, String name) {
    return accessors.describe(type).findProperties().stream()
        .anyMatch(property -> property.getName().equals(name));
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
    casesOf(type).forEach(sub -> count(sub, places, seen));
  }

  Layout of(JavaType type) {
    return layouts.computeIfAbsent(type, this::findLayout);
  }

  private Layout findLayout(JavaType type) {
    if (type.isJavaLangObject()) {
      return Layout.NONE;
    }
    BeanDeserializerBase reader = accessors.beanReaderOf(type);
    if (reader != null
        && reader.handledType() != type.getRawClass()
        && type.isTypeOrSuperTypeOf(reader.handledType())) {
      return findLayout(reader.getValueType()); // It is read as a subclass.
    }
    // An abstract type is read as some other class, which may have more properties.
    JsonSerializer<?> bean = type.isAbstract() && reader == null ? null : serializerOf(type);
    if (bean == null || !isBean(bean)) {
      return Layout.NONE;
    }
    BeanDescription description = accessors.describe(type);
    Map<String, Role> roles = accessors.rolesOf(description);
    Set<String> transients = new HashSet<>(roles.keySet());
    transients.removeIf(name -> roles.get(name) != Role.TRANSIENT);
    Map<String, Property> properties = new LinkedHashMap<>();
    boolean closed = !bean.usesObjectId() && description.findAnyGetter() == null;
    for (var writers = bean.properties(); writers.hasNext(); ) {
      // An AnyGetterWriter is a BeanPropertyWriter only from Jackson 2.19 on.
      if (!(writers.next() instanceof BeanPropertyWriter writer)
          || AnyGetterWriter.class.isInstance(writer)) {
        closed = false;
      } else if (writer.isUnwrapping()) {
        closed = false;
        NameTransformer names =
            mapper
                .getSerializationConfig()
                .getAnnotationIntrospector()
                .findUnwrappingNameTransformer(writer.getMember());
        Layout inner = findLayout(writer.getType());
        inner.properties.forEach((name, part) -> properties.put(names.transform(name), part));
        inner.transients.forEach(name -> transients.add(names.transform(name)));
      } else {
        JsonTypeInfo tagging = writer.getAnnotation(JsonTypeInfo.class);
        closed &= tagging == null || tagging.include() != JsonTypeInfo.As.EXTERNAL_PROPERTY;
        SettableBeanProperty setter = reader == null ? null : reader.findProperty(writer.getName());
        properties.put(
            writer.getName(), describe(writer, setter, presence(writer, description, roles)));
      }
    }
    return new Layout(properties, transients, closed);
  }

  private static Presence presence(
      BeanPropertyWriter writer, BeanDescription bean, Map<String, Role> roles) {
    JsonProperty declared = writer.getAnnotation(JsonProperty.class);
    if (declared != null && declared.access() == JsonProperty.Access.READ_ONLY) {
      return Accessors.fieldOf(bean, writer.getName()) != null
          ? Presence.INFERRED
          : Presence.DERIVED;
    }
    return roles.get(writer.getName()) == Role.INFERRED ? Presence.INFERRED : Presence.REQUIRED;
  }

  /** The setter's type is the one that annotations have refined, and given their tags. */
  private Property describe(
      BeanPropertyWriter writer, @Nullable SettableBeanProperty setter, Presence presence) {
    boolean custom =
        isWrittenAsAnother(writer.getAnnotation(JsonSerialize.class))
            || writer.getAnnotation(JsonIgnoreProperties.class) != null
            || writer.getAnnotation(JsonIncludeProperties.class) != null;
    if (setter == null) {
      boolean refined =
          writer.getAnnotation(JsonDeserialize.class) != null
              || writer.getAnnotation(JsonTypeInfo.class) != null;
      return new Property(
          custom || refined ? OPAQUE : writer.getType(), List.of(), presence, false);
    }
    List<PropertyName> aliases = setter.findAliases(mapper.getDeserializationConfig());
    return new Property(
        custom ? OPAQUE : setter.getType(),
        aliases.stream().map(PropertyName::getSimpleName).toList(),
        presence,
        !isReadByTheGame(setter.getAnnotation(JsonDeserialize.class)));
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

  private static boolean isReadByTheGame(@Nullable JsonDeserialize how) {
    return how != null
        && (how.using() != JsonDeserializer.None.class
            || how.contentUsing() != JsonDeserializer.None.class
            || how.keyUsing() != KeyDeserializer.None.class
            || how.converter() != Converter.None.class
            || how.contentConverter() != Converter.None.class);
  }

  private @Nullable JsonSerializer<?> serializerOf(JavaType type) {
    try {
      return mapper.getSerializerProviderInstance().findValueSerializer(type);
    } catch (JsonMappingException e) {
      return null; // Writing such a value fails, and says why.
    }
  }

  private @Nullable TypeDeserializer tagOf(JavaType type) {
    Object own = type.getTypeHandler();
    return own instanceof TypeDeserializer cases
        ? cases
        : tags.computeIfAbsent(type, this::findTag).orElse(null);
  }

  private Optional<TypeDeserializer> findTag(JavaType type) {
    try {
      return Optional.ofNullable(mapper.getDeserializationConfig().findTypeDeserializer(type));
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
