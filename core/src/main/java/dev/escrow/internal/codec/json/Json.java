package dev.escrow.internal.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.escrow.internal.codec.value.DeepEquality;
import dev.escrow.internal.codec.value.DeepEquality.FieldUse;
import dev.escrow.internal.codec.value.Refusal;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One hardened mapper, and what has been learned about classes through it. */
public final class Json {
  /** Shared by every store that brings no mapper. Nobody can reconfigure it. */
  public static final Json STANDARD = new Json(Mappers.standard());

  private final ObjectMapper mapper;
  private final ObjectReader trees;
  private final Accessors accessors;
  private final Layouts layouts;
  private final Spellings spellings;
  private final Set<JavaType> storable = ConcurrentHashMap.newKeySet();
  private final DeepEquality equality;
  private final Map<JavaType, Binding> bindings = new ConcurrentHashMap<>();

  private Json(ObjectMapper mapper) {
    this.mapper = mapper;
    this.trees =
        readerOf(typeOf(JsonNode.class)).with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    this.accessors = new Accessors(mapper);
    this.layouts = new Layouts(mapper, accessors);
    this.spellings = new Spellings(mapper);
    this.equality = new DeepEquality(type -> !layouts.isBean(type), this::useOf);
  }

  /** A copy of the game's mapper, or the standard one. */
  public static Json of(@Nullable ObjectMapper games) {
    return games == null ? STANDARD : new Json(Mappers.copyOf(games));
  }

  /** Writes and reads values of one declared type. Every failure is a {@link Refusal}. */
  public record Binding(ObjectWriter writer, ObjectReader reader) {

    /** Encodes a value in at most {@code limit} bytes. */
    public byte[] write(Object value, int limit) {
      var out = new BoundedOutput(limit);
      try {
        writer.writeValue(out, value);
      } catch (IOException | RuntimeException | StackOverflowError e) {
        throw Failures.explain(e, Refusal::invalid);
      }
      return out.finish();
    }

    /** Decodes a fresh value, or throws a refusal of the given kind. */
    public Object read(byte[] bytes, Function<String, Refusal> kind) {
      Object value;
      try {
        value = readValue(reader, bytes);
      } catch (IOException | RuntimeException | StackOverflowError e) {
        throw Failures.explain(e, kind);
      }
      if (value == null) {
        throw kind.apply("reads as null");
      }
      return value;
    }
  }

  /** The binding of a declared type. */
  public Binding bind(JavaType type) {
    return bindings.computeIfAbsent(
        type, any -> new Binding(mapper.writerFor(type), readerOf(type)));
  }

  /** A class as a declared type. */
  public JavaType typeOf(Class<?> type) {
    return mapper.constructType(type);
  }

  /** How values are compared with what this mapper reads back. */
  public DeepEquality equality() {
    return equality;
  }

  /** Whether a type's definition lets it be read at all. */
  public boolean canRead(JavaType type) {
    try {
      accessors.readerOf(type);
      layouts.isTagged(type);
      return true;
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  /** Whether a type is written as an object with exactly these properties, and can be read. */
  public boolean isObjectOf(JavaType type, List<String> properties) {
    return canRead(type) && layouts.of(type).properties().keySet().equals(Set.copyOf(properties));
  }

  /** Refuses a type whose definition shows that some of its values could not be stored. */
  void requireStorable(JavaType type) {
    if (!storable.contains(type)) {
      new TypeCheck(mapper, accessors, layouts, new HashSet<>()).check(type);
      storable.add(type);
    }
  }

  Spellings spellings() {
    return spellings;
  }

  Layouts layouts() {
    return layouts;
  }

  /** Parses JSON to a tree whose numbers have all their digits. */
  public JsonNode parse(byte[] bytes) {
    try {
      return (JsonNode) readValue(STANDARD.trees, bytes);
    } catch (IOException | RuntimeException e) {
      throw Refusal.corrupt(bytes.length == 0 ? "is empty" : "is not well-formed JSON").because(e);
    }
  }

  private ObjectReader readerOf(JavaType type) {
    return mapper.readerFor(type).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }

  private static Object readValue(ObjectReader reader, byte[] bytes) throws IOException {
    return JacksonVersion.READS_ALL_NAMES_FROM_BYTES
        ? reader.readValue(bytes)
        : reader.readValue(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
  }

  /** Encodes a tree in at most {@code limit} bytes. */
  public byte[] print(JsonNode tree, int limit) {
    return bind(typeOf(JsonNode.class)).write(tree, limit);
  }

  /** What a tree becomes when it is read as a type and written again. */
  JsonNode rewrite(JsonNode tree, JavaType type) {
    Binding binding = bind(type);
    Object value = binding.read(print(tree, Integer.MAX_VALUE), Refusal::incompatible);
    return parse(binding.write(value, Integer.MAX_VALUE));
  }

  private FieldUse useOf(Class<?> owner, Field field) {
    FieldUse use = accessors.useOf(owner, field);
    // A serializer of the game's may write any field.
    return use == FieldUse.OVERLOOKED && !layouts.isBean(owner) ? FieldUse.STORED : use;
  }
}
