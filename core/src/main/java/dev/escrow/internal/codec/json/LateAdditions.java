package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Completes the items that an older server added, before further migrations run on them. It adds to
 * nothing else: an older server keeps a fixed object's properties, and an entry that is missing
 * from a map may have been sold.
 *
 * @param movable the classes that the profile has in more than one place
 */
record LateAdditions(Layouts layouts, Set<Class<?>> movable, Migrated source) {
  void addTo(JsonNode node, JavaType declared, List<Object> path, boolean inItem) {
    if (!node.isContainerNode()) {
      return;
    }
    Layouts.Resolved resolved = layouts.resolve(Layouts.unwrapped(declared), node);
    JavaType type = resolved.type();
    if (resolved.wrapped()) {
      Object wrapper = node.isArray() ? (Object) 1 : node.fieldNames().next();
      addToBody(resolved.body(), type, then(path, wrapper), true);
    } else {
      boolean fixed =
          !inItem
              && !declared.isReferenceType()
              && resolved.tag() == null
              && !movable.contains(type.getRawClass());
      addToBody(node, type, path, !fixed);
    }
  }

  private void addToBody(JsonNode body, JavaType type, List<Object> path, boolean item) {
    if (type.isContainerType()) {
      Iterator<String> keys = body.fieldNames();
      int index = 0;
      for (JsonNode element : body) {
        Object step = body.isArray() ? (Object) index++ : keys.next();
        addTo(element, type.getContentType(), then(path, step), true);
      }
    } else if (body instanceof ObjectNode object && layouts.of(type).closed()) {
      if (item) {
        complete(object, type, path);
      }
      layouts
          .of(type)
          .properties()
          .forEach(
              (name, property) ->
                  addTo(object.path(name), property.type(), then(path, name), item));
    }
  }

  private void complete(ObjectNode item, JavaType type, List<Object> path) {
    for (JsonNode rerun : source.rerunsOf(path, item).toList()) {
      rerun.properties().stream()
          .filter(it -> !hasUnderNewName(item, type, it.getKey()))
          .forEach(it -> item.putIfAbsent(it.getKey(), it.getValue().deepCopy()));
    }
  }

  private boolean hasUnderNewName(JsonNode item, JavaType type, String alias) {
    return layouts.of(type).properties().entrySet().stream()
        .anyMatch(it -> it.getValue().aliases().contains(alias) && item.has(it.getKey()));
  }

  private static List<Object> then(List<Object> path, Object step) {
    return Stream.concat(path.stream(), Stream.of(step)).toList();
  }
}
