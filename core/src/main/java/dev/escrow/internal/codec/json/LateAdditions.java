package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Completes data that further migrations are about to run on. It goes only where today's class has
 * an object of its own, since an entry that is missing from a map may have been sold.
 */
record LateAdditions(Layouts layouts, Migrated source) {
  void addTo(JsonNode node, JavaType declared, List<Object> path) {
    if (!node.isContainerNode()) {
      return;
    }
    Layouts.Resolved resolved = layouts.resolve(Layouts.unwrapped(declared), node);
    JavaType type = resolved.type();
    if (resolved.wrapped()) {
      addToBody(
          resolved.body(),
          type,
          then(path, node.isArray() ? (Object) 1 : node.fieldNames().next()));
    } else {
      addToBody(node, type, path);
    }
  }

  private void addToBody(JsonNode body, JavaType type, List<Object> path) {
    if (type.isContainerType()) {
      Iterator<String> keys = body.fieldNames();
      int index = 0;
      for (JsonNode element : body) {
        addTo(
            element,
            type.getContentType(),
            then(path, body.isArray() ? (Object) index++ : keys.next()));
      }
    } else if (body instanceof ObjectNode object && layouts.of(type).closed()) {
      for (JsonNode rerun : source.rerunsOf(path, object).toList()) {
        rerun.properties().forEach(it -> object.putIfAbsent(it.getKey(), it.getValue().deepCopy()));
      }
      layouts
          .of(type)
          .properties()
          .forEach((name, property) -> addTo(object.path(name), property.type(), then(path, name)));
    }
  }

  private static List<Object> then(List<Object> path, Object step) {
    return Stream.concat(path.stream(), Stream.of(step)).toList();
  }
}
