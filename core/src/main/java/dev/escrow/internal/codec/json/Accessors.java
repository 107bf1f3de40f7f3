package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BuilderBasedDeserializer;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import dev.escrow.internal.codec.value.DeepEquality.FieldUse;
import dev.escrow.internal.codec.value.Fields;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which of a bean's getters are stored: those that Jackson can also read back. */
@SuppressWarnings("serial") // Never serialized.
final class Accessors extends BeanSerializerModifier {
  private final ObjectMapper mapper;

  enum Role {
    /** It has a setter, a visible field, a creator's parameter, a builder or an annotation. */
    STORED,
    /**
     * Only a getter shows it. Its value may follow from other properties, and release 0.1.0 did not
     * write it, so stored data may lack it.
     */
    INFERRED,
    /** Nothing would read it, as with {@code isRich()}. */
    HELPER,
    /** Its field is transient. Release 0.1.0 wrote it, so stored data may have it. */
    TRANSIENT;

    boolean isWritten() {
      return this == STORED || this == INFERRED;
    }
  }

  Accessors(ObjectMapper mapper) {
    this.mapper = mapper;
  }

  @Override
  public List<BeanPropertyWriter> changeProperties(
      SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> writers) {
    Map<String, Role> roles = rolesOf(bean);
    writers.removeIf(writer -> !roles.getOrDefault(writer.getName(), Role.STORED).isWritten());
    return writers;
  }

  BeanDescription describe(JavaType type) {
    return mapper.getSerializationConfig().introspect(type);
  }

  /** By the property's name in JSON. */
  Map<String, Role> rolesOf(BeanDescription bean) {
    Map<String, Role> roles = new HashMap<>();
    for (BeanPropertyDefinition property : bean.findProperties()) {
      roles.put(property.getName(), roleOf(bean, property));
    }
    return roles;
  }

  private Role roleOf(BeanDescription bean, BeanPropertyDefinition property) {
    Class<?> type = bean.getBeanClass();
    if (type.isRecord() || property.isExplicitlyIncluded()) {
      return Role.STORED;
    } else if (Fields.transientOf(type).stream().anyMatch(field -> backs(field, property))
        && Fields.of(type).stream().noneMatch(field -> backs(field, property))) {
      return Role.TRANSIENT;
    } else if (property.hasSetter()
        || property.hasConstructorParameter()
        || (property.hasField()
            && mapper
                .getSerializationConfig()
                .getDefaultVisibilityChecker(type, bean.getClassInfo())
                .isFieldVisible(property.getField()))) {
      return Role.STORED;
    }
    BeanDeserializerBase reader = beanReaderOf(bean.getType());
    if (reader == null
        || !reader.getValueInstantiator().canInstantiate()
        || reader.getValueInstantiator().canCreateUsingDelegate()) {
      return Role.INFERRED; // The game's own code reads it, and may need any getter.
    } else if (reader.findProperty(property.getName()) == null) {
      return Role.HELPER;
    }
    return reader instanceof BuilderBasedDeserializer ? Role.STORED : Role.INFERRED;
  }

  FieldUse useOf(Class<?> owner, Field field) {
    BeanDescription bean = describe(mapper.constructType(owner));
    for (BeanPropertyDefinition property : bean.findProperties()) {
      if (backs(field, property)
          && property.couldSerialize()
          && roleOf(bean, property).isWritten()
          && !isExcluded(bean, property.getName(), field)) {
        return FieldUse.STORED;
      }
    }
    BeanDescription read = mapper.getDeserializationConfig().introspect(bean.getType());
    read.findProperties(); // Collects the ignored names too.
    if (read.getIgnoredPropertyNames().contains(field.getName())
        || isExcluded(bean, field.getName(), field)
        || field.isAnnotationPresent(JacksonInject.class)
        || bean.findProperties().stream()
            .anyMatch(other -> backs(field, other) && isExcluded(bean, other.getName(), field))) {
      return FieldUse.IGNORED;
    }
    return bean.findAnyGetter() != null || field.isAnnotationPresent(JsonBackReference.class)
        ? FieldUse.STORED
        : FieldUse.OVERLOOKED;
  }

  /** Whether an annotation on the class, or on the field's class, leaves a property out. */
  private boolean isExcluded(BeanDescription bean, String name, Field field) {
    SerializationConfig config = mapper.getSerializationConfig();
    var ignored = config.getDefaultPropertyIgnorals(bean.getBeanClass(), bean.getClassInfo());
    var fieldClass = config.introspectClassAnnotations(field.getType()).getClassInfo();
    return (ignored != null && ignored.findIgnoredForSerialization().contains(name))
        || Boolean.TRUE.equals(config.getAnnotationIntrospector().isIgnorableType(fieldClass));
  }

  /** The lasting field that holds the property of this name in JSON. */
  static @Nullable Field fieldOf(BeanDescription bean, String name) {
    return bean.findProperties().stream()
        .filter(property -> property.getName().equals(name))
        .flatMap(
            property -> Fields.of(bean.getBeanClass()).stream().filter(f -> backs(f, property)))
        .findFirst()
        .orElse(null);
  }

  /** Whether a field holds a property, as {@code isOnline} does for {@code setOnline}. */
  static boolean backs(Field field, BeanPropertyDefinition property) {
    String name = property.getInternalName();
    return property.hasField()
        ? property.getField().getAnnotated().equals(field)
        : field.getName().equalsIgnoreCase(name) || field.getName().equalsIgnoreCase("is" + name);
  }

  /** What reads a type, beneath any wrappers. */
  JsonDeserializer<?> readerOf(JavaType type) throws JsonMappingException {
    var context = (DefaultDeserializationContext) mapper.getDeserializationContext();
    JsonDeserializer<?> reader =
        context
            .createDummyInstance(mapper.getDeserializationConfig())
            .findContextualValueDeserializer(type, null);
    while (reader instanceof DelegatingDeserializer wrapper) {
      reader = wrapper.getDelegatee();
    }
    return reader;
  }

  /** Null unless Jackson itself reads the type, property by property. */
  @Nullable BeanDeserializerBase beanReaderOf(JavaType type) {
    try {
      return readerOf(type) instanceof BeanDeserializerBase bean ? bean : null;
    } catch (JsonMappingException e) {
      return null; // Reading such a value fails, and says why.
    }
  }
}
