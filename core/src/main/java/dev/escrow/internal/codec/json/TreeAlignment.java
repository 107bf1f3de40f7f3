package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.internal.codec.json.Layouts.Layout;
import dev.escrow.internal.codec.json.Layouts.Presence;
import dev.escrow.internal.codec.json.Layouts.Property;
import dev.escrow.internal.codec.json.Layouts.Resolved;
import dev.escrow.internal.codec.value.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Fits a stored tree, in place, to this server's classes: adds the declared properties that it
 * lacks, and takes out those that a newer server added.
 */
final class TreeAlignment {
  private static final Pattern NAMED_AS_ID = Pattern.compile("(.*[_-])?id|.*(Id|ID)");
  private static final JsonNode NO_TEMPLATE = MissingNode.getInstance();
  private static final Set<Class<?>> OPTIONAL_NUMBERS =
      Set.of(OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  private final Json json;
  private final Layouts layouts;
  private final Migrated source;
  private final JavaType root;
  private final boolean newerIsCompatible;
  private final Set<Class<?>> movable;
  private final Deque<Object> path = new ArrayDeque<>();

  TreeAlignment(Json json, Migrated source, JavaType root, boolean newerIsCompatible) {
    this.json = json;
    this.layouts = json.layouts();
    this.source = source;
    this.root = root;
    this.newerIsCompatible = newerIsCompatible;
    this.movable = newerIsCompatible ? layouts.repeatedIn(root) : Set.of();
  }

  /** Fits the tree, and returns what it took out. */
  UnknownProperties fit(JsonNode tree, JsonNode template) {
    return fit(tree, root, template, true);
  }

  /**
   * Unknown properties are put back by path. That is right only for an object that is {@code
   * fixed}: part of the profile's structure, and not a thing that the game moves about.
   */
  private UnknownProperties fit(
      JsonNode node, JavaType declared, JsonNode template, boolean fixed) {
    if (!node.isContainerNode()) {
      return UnknownProperties.NONE;
    }
    JavaType type = Layouts.unwrapped(declared);
    Resolved resolved = layouts.resolve(type, node);
    if (resolved.wrapped()) {
      path.addLast(node.isArray() ? (Object) 1 : node.fieldNames().next());
      fitBody(resolved, type, NO_TEMPLATE, false);
      path.removeLast();
      return UnknownProperties.NONE;
    }
    String tag = resolved.tag();
    boolean sameCase = tag == null || node.path(tag).equals(template.path(tag));
    boolean stays =
        fixed
            && tag == null
            && template.isObject()
            && !declared.isReferenceType()
            && !movable.contains(type.getRawClass());
    return fitBody(resolved, type, sameCase ? template : NO_TEMPLATE, stays);
  }

  private UnknownProperties fitBody(
      Resolved resolved, JavaType declared, JsonNode template, boolean fixed) {
    if (resolved.type().isContainerType()) {
      fitContents(resolved.body(), resolved.type().getContentType());
    } else if (resolved.body() instanceof ObjectNode object) {
      Layout layout = layouts.of(resolved.type());
      addMissing(object, layout, declared, template);
      object.remove(layout.transients());
      Map<String, UnknownProperties> nested = fitDeclared(object, layout, template, fixed);
      Map<String, JsonNode> own = takeUnknown(object, layout, resolved, fixed);
      if (!own.isEmpty() || !nested.isEmpty()) {
        return new UnknownProperties(
            own, nested, path.isEmpty() ? Map.of() : labelsOf(object, layout));
      }
    }
    return UnknownProperties.NONE;
  }

  private void fitContents(JsonNode container, JavaType content) {
    var keys = container.fieldNames();
    int index = 0;
    for (JsonNode element : container) {
      try {
        path.addLast(container.isArray() ? (Object) index : keys.next());
        fit(element, content, NO_TEMPLATE, false);
        path.removeLast();
      } catch (Refusal refusal) {
        throw container.isArray() ? refusal.inElement(index) : refusal.inEntry();
      }
      index++;
    }
  }

  private Map<String, UnknownProperties> fitDeclared(
      ObjectNode object, Layout layout, JsonNode template, boolean fixed) {
    Map<String, UnknownProperties> nested = new LinkedHashMap<>();
    for (var property : layout.properties().entrySet()) {
      String name = property.getKey();
      JavaType type = property.getValue().type();
      try {
        path.addLast(name);
        nested.put(name, fit(object.path(name), type, template.path(name), fixed));
        path.removeLast();
      } catch (Refusal refusal) {
        throw refusal.inProperty(name);
      }
    }
    nested.values().removeIf(UnknownProperties::isEmpty);
    return nested;
  }

  private void addMissing(ObjectNode object, Layout layout, JavaType type, JsonNode template) {
    Map<String, JsonNode> added = new LinkedHashMap<>();
    Map<String, String> renamed = new LinkedHashMap<>();
    for (var entry : layout.properties().entrySet()) {
      String name = entry.getKey();
      Property property = entry.getValue();
      if (object.has(name) || property.presence() == Presence.DERIVED) {
        continue;
      }
      String alias = property.aliases().stream().filter(object::has).findFirst().orElse(null);
      if (alias != null) {
        renamed.putIfAbsent(alias, name);
      } else if (property.presence() == Presence.REQUIRED) {
        added.put(name, standIn(object, name, property.type(), template));
      } else if (template.has(name) && !classSupplies(type, template, name)) {
        added.put(name, lateOrTemplate(object, name, template));
      } else if (!template.has(name)) {
        added.put(name, source.lateAddition(path, object, name));
      }
    }
    renamed.forEach((alias, name) -> object.set(name, object.remove(alias)));
    added.values().removeIf(JsonNode::isMissingNode);
    object.setAll(added);
  }

  /** A slot may hold another item than the template's, so a migration's value goes first. */
  private JsonNode lateOrTemplate(ObjectNode object, String name, JsonNode template) {
    JsonNode late = source.lateAddition(path, object, name);
    return late.isMissingNode() ? template.path(name).deepCopy() : late;
  }

  private JsonNode standIn(ObjectNode object, String name, JavaType type, JsonNode template) {
    JsonNode value = lateOrTemplate(object, name, template);
    if (!value.isMissingNode()) {
      return value;
    } else if (type.isReferenceType() || OPTIONAL_NUMBERS.contains(type.getRawClass())) {
      return NullNode.getInstance();
    }
    throw Refusal.incompatible(
            "is missing, and no template applies there; set it in a migration, or make it Optional")
        .inProperty(name);
  }

  /**
   * Whether the template reads the same without a property. Then the class works it out, as a level
   * from experience, and the template's value could be wrong for this profile.
   */
  private boolean classSupplies(JavaType type, JsonNode template, String name) {
    ObjectNode without = template.deepCopy();
    without.remove(name);
    try {
      return json.rewrite(without, type).path(name).equals(template.get(name));
    } catch (Refusal needsIt) {
      return false;
    }
  }

  /** The properties that say which thing an object is, rather than how much of it there is. */
  private static Map<String, JsonNode> labelsOf(ObjectNode object, Layout layout) {
    Map<String, JsonNode> labels = new LinkedHashMap<>();
    for (var property : layout.properties().entrySet()) {
      Class<?> type = Layouts.unwrapped(property.getValue().type()).getRawClass();
      if (type == String.class
          || type == UUID.class
          || type.isEnum()
          || (NAMED_AS_ID.matcher(property.getKey()).matches()
              && !Layouts.unwrapped(property.getValue().type()).isContainerType())) {
        labels.put(property.getKey(), object.path(property.getKey()));
      }
    }
    return labels;
  }

  private Map<String, JsonNode> takeUnknown(
      ObjectNode object, Layout layout, Resolved resolved, boolean fixed) {
    Map<String, JsonNode> unknown = new LinkedHashMap<>();
    for (var property : object.properties()) {
      String name = property.getKey();
      if (!layout.closed()
          || layout.properties().containsKey(name)
          || name.equals(resolved.tag())) {
        continue;
      } else if (!newerIsCompatible) {
        throw Refusal.incompatible(Failures.UNKNOWN_PROPERTY).inProperty(name);
      } else if (!fixed) {
        throw Refusal.incompatible(
                Failures.UNKNOWN_PROPERTY + ", and cannot keep, since what holds it can be moved")
            .inProperty(name);
      }
      unknown.put(name, property.getValue());
    }
    object.remove(unknown.keySet());
    return unknown;
  }
}
