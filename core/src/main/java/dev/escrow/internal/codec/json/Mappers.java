package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.BasicDeserializerFactory;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.BasicSerializerFactory;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.escrow.internal.codec.value.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Makes mappers that write everything, in a stable order, and read strictly. */
final class Mappers {
  private Mappers() {}

  static ObjectMapper standard() {
    // Map keys are names to the parser. Players choose them, and there can be very many.
    var factory = new JsonFactoryBuilder().disable(JsonFactory.Feature.INTERN_FIELD_NAMES).build();
    return harden(new ObjectMapper(factory));
  }

  static ObjectMapper copyOf(ObjectMapper games) {
    if (!JsonFactory.FORMAT_NAME_JSON.equals(games.getFactory().getFormatName())) {
      throw new IllegalArgumentException("the mapper must write JSON; other formats need a codec");
    }
    return harden(games.copy());
  }

  private static ObjectMapper harden(ObjectMapper mapper) {
    addModules(mapper);
    fixSyntax(mapper.getFactory());
    mapper.setDefaultTyping(null); // It would let stored data choose classes.
    mapper.setAnnotationIntrospectors(
        new Conventions(mapper.getSerializationConfig().getAnnotationIntrospector()),
        new Conventions(mapper.getDeserializationConfig().getAnnotationIntrospector()));
    mapper.setAccessorNaming(new RecordNaming(mapper.getSerializationConfig().getAccessorNaming()));
    mapper.configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);
    mapper.configure(JsonNodeFeature.READ_NULL_PROPERTIES, true);
    mapper.configure(JsonNodeFeature.WRITE_NULL_PROPERTIES, true);
    writeEverything(mapper);
    readStrictly(mapper);
    return mapper;
  }

  @SuppressWarnings("deprecation") // A copied factory has no builder.
  private static void fixSyntax(JsonFactory factory) {
    JacksonVersion.keepLoneSurrogates(factory)
        .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        .disable(JsonFactory.Feature.CHARSET_DETECTION)
        .disable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
        // The JDK's own digits for a double vary with its version.
        .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER.mappedFeature())
        .setStreamReadConstraints(
            StreamReadConstraints.builder().maxNestingDepth(Refusal.MAX_DEPTH).build());
  }

  @SuppressWarnings("deprecation") // A game may still have turned the old features off.
  private static void writeEverything(ObjectMapper mapper) {
    mapper.setDefaultPropertyInclusion(Conventions.ALWAYS);
    mapper.setConfig(
        mapper
            .getSerializationConfig()
            .without(MapperFeature.REQUIRE_SETTERS_FOR_GETTERS)
            .without(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
            .withFeatures(
                SerializationFeature.WRITE_EMPTY_JSON_ARRAYS,
                SerializationFeature.WRITE_NULL_MAP_VALUES,
                SerializationFeature.WRITE_DATES_WITH_ZONE_ID,
                SerializationFeature.WRAP_EXCEPTIONS)
            .withoutFeatures(
                SerializationFeature.FAIL_ON_EMPTY_BEANS,
                SerializationFeature.INDENT_OUTPUT,
                SerializationFeature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED,
                SerializationFeature.WRAP_ROOT_VALUE,
                SerializationFeature.CLOSE_CLOSEABLE,
                SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS,
                SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                SerializationFeature.WRITE_DATES_WITH_CONTEXT_TIME_ZONE,
                SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS));
  }

  private static void readStrictly(ObjectMapper mapper) {
    mapper.clearProblemHandlers();
    mapper.setDefaultMergeable(false);
    mapper.setDefaultSetterInfo(JsonSetter.Value.empty());
    mapper.setConfig(
        mapper
            .getDeserializationConfig()
            .withFeatures(
                DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                DeserializationFeature.FAIL_ON_INVALID_SUBTYPE,
                DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                DeserializationFeature.WRAP_EXCEPTIONS)
            .withoutFeatures(
                // A deserializer may call the mapper in mid-document, so only readers check this.
                DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
                DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL,
                DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE,
                DeserializationFeature.UNWRAP_ROOT_VALUE));
  }

  /** The newest module wins, so the game's own serializers are added again after the JDK's. */
  private static void addModules(ObjectMapper mapper) {
    var writing = ((BasicSerializerFactory) mapper.getSerializerFactory()).getFactoryConfig();
    var reading =
        ((BasicDeserializerFactory) mapper.getDeserializationContext().getFactory())
            .getFactoryConfig();
    var escrow =
        new SimpleModule() {
          @Override
          public void setupModule(SetupContext context) {
            super.setupModule(context);
            context.addBeanSerializerModifier(new Accessors(mapper));
            oldestFirst(writing.serializers(), context::addSerializers);
            oldestFirst(writing.keySerializers(), context::addKeySerializers);
            oldestFirst(reading.deserializers(), context::addDeserializers);
            oldestFirst(reading.keyDeserializers(), context::addKeyDeserializers);
          }
        };
    escrow.addAbstractTypeMapping(Set.class, LinkedHashSet.class);
    escrow.addKeySerializer(String.class, new MapKeys());
    escrow.addDeserializer(JsonNode.class, new Trees<>(JsonNode.class));
    escrow.addDeserializer(ObjectNode.class, new Trees<>(ObjectNode.class));
    escrow.addDeserializer(ArrayNode.class, new Trees<>(ArrayNode.class));
    escrow.setSerializerModifier(new StableOrder.Modifier());
    escrow.setDeserializerModifier(new BeanReading());
    mapper.registerModules(new Jdk8Module(), new JavaTimeModule(), escrow);
  }

  private static <E> void oldestFirst(Iterable<E> newestFirst, Consumer<E> action) {
    Deque<E> reversed = new ArrayDeque<>();
    newestFirst.forEach(reversed::addFirst);
    reversed.forEach(action);
  }
}
