package dev.escrow.internal.data.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.internal.data.json.Layouts.Layout;
import dev.escrow.internal.data.json.Layouts.Property;
import dev.escrow.internal.data.value.Fields;
import dev.escrow.internal.data.value.Refusal;
import java.util.HashSet;
import java.util.Set;

/**
 * Compares stored JSON with what this server would write in its place. It is the net under every
 * lenient setting, annotation, constructor and setter: whatever they drop or invent shows here.
 */
public final class Losses {
  private final Json json;

  Losses(Json json) {
    this.json = json;
  }

  /** Throws a {@link Refusal} unless two documents of no known type say the same. */
  public static void requireNone(byte[] stored, byte[] rewritten) {
    Json json = Json.STANDARD;
    new Losses(json).requireNone(json.parse(stored), json.parse(rewritten), Layouts.OPAQUE);
  }

  void requireNone(JsonNode stored, JsonNode rewritten, JavaType declared) {
    JavaType type = Layouts.unwrapped(declared);
    if (stored.isObject() && rewritten.isObject()) {
      compareObjects(stored, rewritten, type);
    } else if (stored.isArray() && rewritten.isArray() && stored.size() == rewritten.size()) {
      compareArrays(stored, rewritten, type);
    } else if (!isSameScalar(stored, rewritten, type)) {
      throw changed();
    }
  }

  private void compareObjects(JsonNode stored, JsonNode rewritten, JavaType type) {
    boolean isMap = type.isContainerType();
    Layout layout = isMap ? Layout.NONE : json.layouts().resolve(type, stored).layout();
    Set<String> names = new HashSet<>();
    stored.fieldNames().forEachRemaining(names::add);
    rewritten.fieldNames().forEachRemaining(names::add);
    for (String name : names) {
      Property property = layout.properties().get(name);
      try {
        if (property == null) {
          requireNone(stored.path(name), rewritten.path(name), contentOf(type));
        } else if (!property.derived()) {
          requireNone(stored.path(name), rewritten.path(name), property.type());
        }
      } catch (Refusal refusal) {
        throw property == null ? refusal.inEntry() : refusal.inProperty(name);
      }
    }
  }

  private void compareArrays(JsonNode stored, JsonNode rewritten, JavaType type) {
    JavaType content = contentOf(type);
    boolean anyOrder = type.isTypeOrSubTypeOf(Set.class);
    Set<JsonNode> kept = new HashSet<>();
    if (anyOrder) {
      rewritten.forEach(kept::add);
    }
    for (int i = 0; i < stored.size(); i++) {
      JsonNode element = stored.get(i);
      try {
        if (!kept.contains(element)) {
          requireNone(
              element, anyOrder ? rewrite(element, content, kept) : rewritten.get(i), content);
        }
      } catch (Refusal refusal) {
        throw refusal.inElement(i);
      }
    }
  }

  /** Finds what became of a set's element, which has no position to go by. */
  private JsonNode rewrite(JsonNode element, JavaType type, Set<JsonNode> kept) {
    Json.Binding binding = json.bind(type);
    Object value = binding.read(json.print(element, Integer.MAX_VALUE), Refusal::incompatible);
    JsonNode rewritten = json.parse(binding.write(value, Integer.MAX_VALUE));
    if (!kept.contains(rewritten)) {
      throw changed();
    }
    return rewritten;
  }

  private static JavaType contentOf(JavaType type) {
    return type.isContainerType() ? type.getContentType() : Layouts.OPAQUE;
  }

  private static boolean isSameScalar(JsonNode stored, JsonNode rewritten, JavaType type) {
    Class<?> raw = type.getRawClass();
    if (stored.isNumber() && rewritten.isNumber()) {
      // A migration may compute more digits than a double or a float has. That is no loss.
      boolean rounds =
          raw == double.class || raw == Double.class || raw == float.class || raw == Float.class;
      return (rounds && stored.isFloatingPointNumber())
          || stored.decimalValue().compareTo(rewritten.decimalValue()) == 0;
    }
    // The JDK's times and ids have several spellings, such as PT60S and PT1M.
    boolean respelled = Fields.isJdk(raw) && raw != String.class && raw != Object.class;
    return (respelled && stored.isTextual() && rewritten.isTextual()) || stored.equals(rewritten);
  }

  private static Refusal changed() {
    return Refusal.incompatible(
        "would be changed or dropped by reading it on this server; a migration can change it");
  }
}
