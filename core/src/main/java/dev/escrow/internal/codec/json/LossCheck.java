package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.escrow.internal.codec.json.Layouts.Presence;
import dev.escrow.internal.codec.json.Layouts.Property;
import dev.escrow.internal.codec.json.Layouts.Resolved;
import dev.escrow.internal.codec.value.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares stored JSON with what this server would write in its place. It is the net under every
 * lenient setting, annotation, constructor and setter: whatever they drop or invent shows here.
 */
final class LossCheck {
  private final Json json;
  private final Migrated source;
  private final ObjectIds storedIds;
  private final ObjectIds rewrittenIds;
  private final IdentityHashMap<JsonNode, JsonNode> compared = new IdentityHashMap<>();

  private LossCheck(Json json, Migrated source, JsonNode stored, JsonNode rewritten) {
    this.json = json;
    this.source = source;
    this.storedIds = new ObjectIds(stored, new HashMap<>());
    this.rewrittenIds = new ObjectIds(rewritten, new HashMap<>());
  }

  /** Throws a {@link Refusal} unless the two trees say the same. */
  static void requireNone(
      Json json, Migrated source, JsonNode stored, JsonNode rewritten, JavaType type) {
    new LossCheck(json, source, stored, rewritten).compare(stored, rewritten, type);
  }

  @SuppressWarnings("ReferenceEquality") // A pair of nodes is compared once, which ends a cycle.
  private void compare(JsonNode stored, JsonNode rewritten, JavaType declared) {
    if (stored.equals(rewritten)) {
      return;
    }
    JavaType type = Layouts.unwrapped(declared);
    String id = json.layouts().generatedIdOf(type).orElse(null);
    if (id == null) {
      compareCases(stored, rewritten, type, null);
      return;
    }
    // Jackson makes new ids as it writes, and puts an object wherever it first meets it.
    JsonNode object = storedIds.target(id, stored);
    JsonNode copy = rewrittenIds.target(id, rewritten);
    if (compared.put(object, copy) != copy) {
      compareCases(object, copy, type, id);
    }
  }

  private void compareCases(
      JsonNode storedCase, JsonNode rewrittenCase, JavaType declared, @Nullable String id) {
    Resolved before = json.layouts().resolve(declared, storedCase);
    Resolved after = json.layouts().resolve(declared, rewrittenCase);
    JavaType type = before.type();
    JsonNode stored = before.body();
    JsonNode rewritten = after.body();
    if (!type.equals(after.type())) {
      throw changed();
    } else if (stored.isObject() && rewritten.isObject() && type.isMapLikeType()) {
      Refusal.within(Refusal::inEntry, () -> compareMaps(stored, rewritten, type));
    } else if (stored.isObject() && rewritten.isObject()) {
      Set<String> names = new LinkedHashSet<>();
      stored.fieldNames().forEachRemaining(names::add);
      rewritten.fieldNames().forEachRemaining(names::add);
      names.remove(before.tag());
      names.remove(id != null ? id : json.layouts().generatedIdOf(type).orElse(null));
      compareProperties(stored, rewritten, type, names);
    } else if (stored.isArray() && rewritten.isArray() && stored.size() == rewritten.size()) {
      compareArrays(stored, rewritten, type);
    } else if (!isSameScalar(stored, rewritten, type)) {
      throw changed();
    }
  }

  private void compareProperties(
      JsonNode stored, JsonNode rewritten, JavaType type, Set<String> names) {
    Map<String, Property> properties = json.layouts().of(type).properties();
    for (String name : names) {
      Property property = properties.get(name);
      JavaType declared = property == null ? Layouts.OPAQUE : property.type();
      if (property == null
          || property.presence() == Presence.REQUIRED
          || (property.presence() == Presence.INFERRED && stored.has(name))) {
        Refusal.within(
            it -> property == null ? it.inEntry() : it.inProperty(name),
            () -> compare(stored.path(name), rewritten.path(name), declared));
      }
    }
  }

  private void compareMaps(JsonNode stored, JsonNode rewritten, JavaType type) {
    Map<Object, JsonNode> entries = new HashMap<>();
    for (var entry : rewritten.properties()) {
      entries.put(json.spellings().meaningOf(entry.getKey(), type.getKeyType()), entry.getValue());
    }
    for (var entry : stored.properties()) {
      JsonNode kept = entries.remove(json.spellings().meaningOf(entry.getKey(), type.getKeyType()));
      if (kept == null) {
        throw changed();
      }
      compare(entry.getValue(), kept, type.getContentType());
    }
    if (!entries.isEmpty()) {
      throw changed();
    }
  }

  private void compareArrays(JsonNode stored, JsonNode rewritten, JavaType type) {
    JavaType content = type.isContainerType() ? type.getContentType() : Layouts.OPAQUE;
    for (int i = 0; i < stored.size(); i++) {
      try {
        compare(stored.get(i), rewritten.get(i), content);
      } catch (Refusal refusal) {
        if (!mayBeUnordered(type)) {
          throw refusal.inElement(i);
        }
        compared.clear(); // It now holds a pair that differs.
        compareUnordered(stored, rewritten, content);
        return;
      }
    }
  }

  /** A game's own serializer may write a hashed set, in an order that varies with the JVM. */
  private static boolean mayBeUnordered(JavaType type) {
    return !type.isContainerType()
        || type.isTypeOrSubTypeOf(Set.class)
        || type.hasRawClass(Collection.class)
        || type.hasRawClass(Queue.class);
  }

  private void compareUnordered(JsonNode stored, JsonNode rewritten, JavaType content) {
    Map<JsonNode, Integer> unmatched = new HashMap<>();
    rewritten.forEach(element -> unmatched.merge(element, 1, Integer::sum));
    for (int i = 0; i < stored.size(); i++) {
      JsonNode element = stored.get(i);
      try {
        // A set's element has no position to go by.
        JsonNode kept = unmatched.containsKey(element) ? element : json.rewrite(element, content);
        compare(element, kept, content);
        if (unmatched.merge(kept, -1, Integer::sum) < 0) {
          throw changed();
        }
      } catch (Refusal refusal) {
        throw refusal.inElement(i);
      }
    }
  }

  private boolean isSameScalar(JsonNode stored, JsonNode rewritten, JavaType type) {
    if (stored.isNumber() && rewritten.isNumber()) {
      return Trees.valueOf(stored).compareTo(Trees.valueOf(rewritten)) == 0
          || (isRounded(stored, rewritten, type.getRawClass()) && source.computed(stored));
    } else if (stored.isTextual() && rewritten.isTextual()) {
      Spellings spellings = json.spellings();
      return spellings
          .meaningOf(stored.asText(), type)
          .equals(spellings.meaningOf(rewritten.asText(), type));
    }
    return stored.equals(rewritten);
  }

  private static boolean isRounded(JsonNode exact, JsonNode near, Class<?> type) {
    if (type == float.class || type == Float.class) {
      return exact.floatValue() == near.floatValue();
    }
    return (type == double.class || type == Double.class)
        && exact.doubleValue() == near.doubleValue();
  }

  static Refusal changed() {
    return Refusal.incompatible(
        "would be changed or dropped by reading it on this server; a migration can change it");
  }

  /** Finds the objects that the references in one tree stand for. */
  private record ObjectIds(JsonNode root, Map<String, Map<JsonNode, JsonNode>> byProperty) {

    JsonNode target(String property, JsonNode node) {
      return node.isContainerNode()
          ? node
          : byProperty.computeIfAbsent(property, this::index).getOrDefault(node, node);
    }

    private Map<JsonNode, JsonNode> index(String property) {
      Map<JsonNode, JsonNode> objects = new HashMap<>();
      collect(root, property, objects);
      objects.values().removeIf(JsonNode::isMissingNode);
      return objects;
    }

    /** An id that two objects have stands for neither. */
    private static void collect(JsonNode node, String property, Map<JsonNode, JsonNode> objects) {
      if (node.has(property)) {
        objects.merge(node.get(property), node, (one, another) -> MissingNode.getInstance());
      }
      node.forEach(part -> collect(part, property, objects));
    }
  }
}
