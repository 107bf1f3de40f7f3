package dev.escrow.internal.data.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.internal.data.json.Layouts.Layout;
import dev.escrow.internal.data.json.Layouts.Property;
import dev.escrow.internal.data.value.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Fits a stored tree, in place, to this server's classes: adds the declared properties that it
 * lacks, and takes out those that a newer server added.
 */
final class Fitting {
  private static final JsonNode NO_TEMPLATE = MissingNode.getInstance();
  private static final Set<Class<?>> OPTIONAL_NUMBERS =
      Set.of(OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  private final Layouts layouts;
  private final boolean newerIsCompatible;
  private final Set<Class<?>> movable;

  private Fitting(Layouts layouts, JavaType root, boolean newerIsCompatible) {
    this.layouts = layouts;
    this.newerIsCompatible = newerIsCompatible;
    this.movable = newerIsCompatible ? layouts.repeatedIn(root) : Set.of();
  }

  /** Fits the tree, and returns what it took out. */
  static Unknowns fit(
      Layouts layouts, JavaType type, JsonNode tree, JsonNode template, boolean newerIsCompatible) {
    return new Fitting(layouts, type, newerIsCompatible).fit(tree, type, template, true);
  }

  /**
   * Unknown properties are put back by path. That is right only for an object that is {@code
   * fixed}: part of the profile's structure, and not a thing that the game moves about.
   */
  private Unknowns fit(JsonNode node, JavaType declared, JsonNode template, boolean fixed) {
    JavaType type = Layouts.unwrapped(declared);
    if (type.isContainerType()) {
      fitContents(node, type.getContentType());
    } else if (node instanceof ObjectNode object) {
      var resolved = layouts.resolve(type, object);
      String tag = resolved.tag();
      boolean sameCase = tag == null || object.path(tag).equals(template.path(tag));
      boolean stays =
          fixed
              && tag == null
              && template.isObject()
              && !declared.isReferenceType()
              && !movable.contains(type.getRawClass());
      Map<String, Unknowns> nested =
          fitDeclared(object, resolved.layout(), sameCase ? template : NO_TEMPLATE, stays);
      Map<String, JsonNode> own = takeUnknown(object, resolved, stays);
      return own.isEmpty() && nested.isEmpty() ? Unknowns.NONE : new Unknowns(own, nested);
    }
    return Unknowns.NONE;
  }

  private void fitContents(JsonNode container, JavaType content) {
    int index = 0;
    for (JsonNode element : container) {
      try {
        fit(element, content, NO_TEMPLATE, false);
      } catch (Refusal refusal) {
        throw container.isArray() ? refusal.inElement(index) : refusal.inEntry();
      }
      index++;
    }
  }

  private Map<String, Unknowns> fitDeclared(
      ObjectNode object, Layout layout, JsonNode template, boolean fixed) {
    Map<String, Unknowns> nested = new LinkedHashMap<>();
    layout
        .properties()
        .forEach(
            (name, property) -> {
              try {
                if (!object.has(name) && !property.derived()) {
                  object.set(name, standIn(object, property, template.path(name)));
                }
                Unknowns inner =
                    fit(object.path(name), property.type(), template.path(name), fixed);
                if (!inner.isEmpty()) {
                  nested.put(name, inner);
                }
              } catch (Refusal refusal) {
                throw refusal.inProperty(name);
              }
            });
    return nested;
  }

  private static JsonNode standIn(ObjectNode object, Property missing, JsonNode template) {
    for (String alias : missing.aliases()) {
      if (object.has(alias)) {
        return object.remove(alias);
      }
    }
    JavaType type = missing.type();
    if (!template.isMissingNode()) {
      return template.deepCopy();
    } else if (type.isReferenceType() || OPTIONAL_NUMBERS.contains(type.getRawClass())) {
      return object.nullNode();
    }
    throw Refusal.incompatible(
        "is missing, and no template applies there; set it in a migration, or make it Optional");
  }

  private Map<String, JsonNode> takeUnknown(
      ObjectNode object, Layouts.Resolved resolved, boolean fixed) {
    Map<String, JsonNode> unknown = new LinkedHashMap<>();
    Layout layout = resolved.layout();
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
