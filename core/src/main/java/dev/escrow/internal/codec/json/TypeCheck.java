package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BuilderBasedDeserializer;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.UnsupportedTypeDeserializer;
import com.fasterxml.jackson.databind.deser.std.ContainerDeserializerBase;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.escrow.internal.codec.json.Layouts.Layout;
import dev.escrow.internal.codec.value.DeepEquality.FieldUse;
import dev.escrow.internal.codec.value.Fields;
import dev.escrow.internal.codec.value.Refusal;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Set;

/**
 * Refuses a class that can hold something unstorable, even if the template holds none yet. It
 * judges only what Jackson itself would read: a game's own deserializer may read anything.
 */
record TypeCheck(ObjectMapper mapper, Accessors accessors, Layouts layouts, Set<JavaType> seen) {

  void check(JavaType declared) {
    JavaType type = Layouts.unwrapped(declared);
    if (layouts.isTagged(type)) {
      layouts.casesOf(type).stream().filter(JavaType::isConcrete).forEach(this::checkClass);
    } else {
      checkClass(type);
    }
  }

  private void checkClass(JavaType type) {
    JsonDeserializer<?> reader;
    try {
      reader = accessors.readerOf(type);
    } catch (JsonMappingException | StackOverflowError e) {
      throw lacksKotlinModule(type)
          ? needsKotlinModule(type)
          : Failures.explain(e, Refusal::invalid);
    }
    if (type.isContainerType() && reader instanceof ContainerDeserializerBase) {
      if (Fields.isJdk(type.getRawClass()) || seen.add(type)) {
        Refusal.within(Refusal::inEntry, () -> check(type.getContentType()));
      }
    } else if (reader instanceof AbstractDeserializer && reader.getObjectIdReader() == null) {
      throw refusal(
          type,
          "is abstract, so nothing says which class to read; seal it, or name its cases with"
              + " @JsonTypeInfo and @JsonSubTypes");
    } else if (reader instanceof UnsupportedTypeDeserializer) {
      throw refusal(type, "needs a Jackson module; register it with the store's mapper");
    } else if (reader instanceof BeanDeserializerBase bean && seen.add(type)) {
      checkBean(type, bean);
    }
  }

  private void checkBean(JavaType type, BeanDeserializerBase reader) {
    Class<?> raw = type.getRawClass();
    Layout layout = layouts.of(type);
    ValueInstantiator creator = reader.getValueInstantiator();
    boolean creatable =
        creator.canInstantiate()
            || creator.canCreateFromBigDecimal()
            || creator.canCreateFromBigInteger()
            || ClassUtil.isNonStaticInnerClass(raw);
    if (Kotlin.instanceOf(raw) != null && !layout.properties().isEmpty()) {
      if (reader.properties().hasNext()) {
        throw refusal(type, "is one object for all players, but has state; make it a class");
      }
    } else if (lacksKotlinModule(type)
        && (!creatable || (hasVals(raw) && !creator.canCreateFromObjectWith()))) {
      throw needsKotlinModule(type);
    } else if (!creatable) {
      throw refusal(
          type,
          "has no constructor that Jackson can call; add one without parameters, mark one with"
              + " @JsonCreator, or add @Jacksonized to a Lombok builder");
    } else if (layout.closed()) {
      requireStateStored(type, layout, reader);
    }
    for (var entry : layout.properties().entrySet()) {
      if (entry.getValue().readByJackson()) {
        Refusal.within(it -> it.inProperty(entry.getKey()), () -> check(entry.getValue().type()));
      }
    }
  }

  private boolean lacksKotlinModule(JavaType type) {
    return Kotlin.compiled(type.getRawClass()) && !Kotlin.isSupportedBy(mapper);
  }

  private static Refusal needsKotlinModule(JavaType type) {
    return refusal(
        type,
        "is a Kotlin class, which needs jackson-module-kotlin; give the store"
            + " mapper(jacksonObjectMapper())");
  }

  private static boolean hasVals(Class<?> type) {
    return Kotlin.isDataClass(type) && Fields.of(type).stream().anyMatch(TypeCheck::isFinal);
  }

  /** Any other field that is not stored may follow from the rest, so only a value can tell. */
  private void requireStateStored(JavaType type, Layout layout, BeanDeserializerBase reader) {
    for (Field field : Fields.of(type.getRawClass())) {
      SettableBeanProperty given = reader.findProperty(field.getName());
      boolean isState =
          (given instanceof CreatorProperty && given.getInjectableValueId() == null)
              || (given != null && reader instanceof BuilderBasedDeserializer)
              || (layout.properties().isEmpty() && !isFinal(field));
      if (isState
          && !layout.properties().containsKey(field.getName())
          && accessors.useOf(type.getRawClass(), field) == FieldUse.OVERLOOKED) {
        throw refusal(
            type,
            "does not store its field %s; add a getter of that name, or @JsonProperty"
                .formatted(field.getName()));
      }
    }
  }

  private static boolean isFinal(Field field) {
    return Modifier.isFinal(field.getModifiers());
  }

  private static Refusal refusal(JavaType type, String problem) {
    return Refusal.invalid("cannot be stored: " + type.getRawClass().getName() + " " + problem);
  }
}
