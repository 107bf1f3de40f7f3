package dev.escrow.internal.diff;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Compares two trees. Objects are compared field by field. The elements of a list are compared
 * whole, so one that was edited has left and another has joined, and one that only shifted is no
 * change. Each node is visited once, so the time is linear but for sorting an element's keys.
 */
public final class JsonDiff {
  private final List<Change> changes = new ArrayList<>();
  private final List<String> path = new ArrayList<>();

  private JsonDiff() {}

  /** The changes, in the order of the old tree's fields and then of the added ones. */
  public static List<Change> between(JsonNode before, JsonNode after) {
    JsonDiff diff = new JsonDiff();
    diff.compare(before, after);
    return List.copyOf(diff.changes);
  }

  private void compare(JsonNode before, JsonNode after) {
    if (before.isMissingNode()) {
      changes.add(new Change.Added(here(), after));
    } else if (after.isMissingNode()) {
      changes.add(new Change.Removed(here(), before));
    } else if (before.isObject() && after.isObject()) {
      compareObjects(before, after);
    } else if (before.isArray() && after.isArray()) {
      compareLists(before, after);
    } else if (!Canonical.of(before).equals(Canonical.of(after))) {
      changes.add(new Change.Replaced(here(), before, after));
    }
  }

  /** The names of the first object's fields, and then of those that only the second has. */
  public static Set<String> fieldsOfEither(JsonNode first, JsonNode second) {
    Set<String> names = new LinkedHashSet<>();
    first.fieldNames().forEachRemaining(names::add);
    second.fieldNames().forEachRemaining(names::add);
    return names;
  }

  private void compareObjects(JsonNode before, JsonNode after) {
    for (String name : fieldsOfEither(before, after)) {
      path.add(name);
      compare(before.path(name), after.path(name));
      path.remove(path.size() - 1);
    }
  }

  /** How often one value occurs in the parts of both lists that are still to be compared. */
  private static final class Occurrences {
    int before;
    int after;
  }

  /**
   * Walks both lists together, and matches the elements that are equal. Only a value that one list
   * has more of can leave or join, so the changes add up to the difference whatever the order.
   */
  private void compareLists(JsonNode before, JsonNode after) {
    Map<String, Occurrences> counts = new HashMap<>();
    List<Occurrences> old = count(before, counts, it -> it.before++);
    List<Occurrences> now = count(after, counts, it -> it.after++);
    int from = 0;
    int to = 0;
    while (from < old.size() && to < now.size()) {
      Occurrences was = old.get(from);
      Occurrences is = now.get(to);
      if (was.equals(is)) {
        was.before--;
        was.after--;
        from++;
        to++;
      } else if (was.after == 0 || (was.before > was.after && is.before > 0)) {
        leave(was, before, from++);
      } else if (is.after > is.before) {
        join(is, after, to++);
      } else {
        changes.add(new Change.Reordered(here()));
        break;
      }
    }
    for (; from < old.size(); from++) {
      leave(old.get(from), before, from);
    }
    for (; to < now.size(); to++) {
      join(now.get(to), after, to);
    }
  }

  private void leave(Occurrences value, JsonNode list, int index) {
    if (value.before > value.after) {
      value.before--;
      changes.add(new Change.Left(here(), index, list.get(index)));
    }
  }

  private void join(Occurrences value, JsonNode list, int index) {
    if (value.after > value.before) {
      value.after--;
      changes.add(new Change.Joined(here(), index, list.get(index)));
    }
  }

  private static List<Occurrences> count(
      JsonNode list, Map<String, Occurrences> counts, Consumer<Occurrences> raise) {
    List<Occurrences> elements = new ArrayList<>(list.size());
    for (JsonNode element : list) {
      elements.add(counts.computeIfAbsent(Canonical.of(element), any -> new Occurrences()));
    }
    elements.forEach(raise);
    return elements;
  }

  private List<String> here() {
    return List.copyOf(path);
  }
}
