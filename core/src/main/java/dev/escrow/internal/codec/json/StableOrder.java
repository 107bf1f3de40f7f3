package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.ContainerSerializer;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.impl.StringCollectionSerializer;
import com.fasterxml.jackson.databind.ser.std.CollectionSerializer;
import com.fasterxml.jackson.databind.ser.std.MapSerializer;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import dev.escrow.internal.codec.value.Order;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes hashed sets and maps sorted, so that equal ones give equal bytes. Others keep their order.
 */
final class StableOrder extends ContainerSerializer<Object> implements ContextualSerializer {
  private static final long serialVersionUID = 1;

  private final JavaType type;
  private final transient JsonSerializer<Object> standard;

  /** Wraps Jackson's own serializers, and leaves a game's alone. */
  static final class Modifier extends BeanSerializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public JsonSerializer<?> modifyCollectionSerializer(
        SerializationConfig config,
        CollectionType type,
        BeanDescription description,
        JsonSerializer<?> found) {
      boolean own =
          found instanceof CollectionSerializer || found instanceof StringCollectionSerializer;
      return own && type.isTypeOrSubTypeOf(Set.class) ? new StableOrder(type, found) : found;
    }

    @Override
    public JsonSerializer<?> modifyMapSerializer(
        SerializationConfig config,
        MapType type,
        BeanDescription description,
        JsonSerializer<?> found) {
      return found instanceof MapSerializer ? new StableOrder(type, found) : found;
    }
  }

  @SuppressWarnings("unchecked") // It is given only collections, or only maps.
  private StableOrder(JavaType type, JsonSerializer<?> standard) {
    super(type);
    this.type = type;
    this.standard = (JsonSerializer<Object>) standard;
  }

  @Override
  public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
      throws IOException {
    standard.serialize(Order.isArbitrary(value) ? sorted(value) : value, out, provider);
  }

  private static Object sorted(Object container) {
    if (!(container instanceof Map<?, ?> map)) {
      return Arrays.asList(Order.sorted((Set<?>) container));
    } else if (map.size() < 2) {
      return map;
    }
    List<Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
    entries.sort((a, b) -> Order.compare(a.getKey(), b.getKey()));
    Map<Object, Object> sorted = new LinkedHashMap<>(2 * entries.size());
    entries.forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
    return sorted;
  }

  /** The container's class is part of the output here, so it cannot be swapped for a sorted one. */
  @Override
  public void serializeWithType(
      Object value, JsonGenerator out, SerializerProvider provider, TypeSerializer types)
      throws IOException {
    standard.serializeWithType(value, out, provider, types);
  }

  @Override
  public JsonSerializer<?> createContextual(SerializerProvider provider, BeanProperty property)
      throws JsonMappingException {
    return new StableOrder(type, provider.handleSecondaryContextualization(standard, property));
  }

  @Override
  protected ContainerSerializer<?> _withValueTypeSerializer(TypeSerializer types) {
    return standard instanceof ContainerSerializer<?> container
        ? new StableOrder(type, container.withValueTypeSerializer(types))
        : this;
  }

  @Override
  public JavaType getContentType() {
    return type.getContentType();
  }

  @Override
  public @Nullable JsonSerializer<?> getContentSerializer() {
    return standard instanceof ContainerSerializer<?> container
        ? container.getContentSerializer()
        : null;
  }

  @Override
  public boolean hasSingleElement(Object value) {
    return standard instanceof ContainerSerializer<Object> container
        && container.hasSingleElement(value);
  }
}
