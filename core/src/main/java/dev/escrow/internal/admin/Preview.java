package dev.escrow.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.Change;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.internal.diff.Differ;
import dev.escrow.internal.text.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Describes every edit between two trees, a line each, for a person to confirm. One thread. */
final class Preview {
  private static final int LONGEST_SHOWN = 300;
  private static final int CONTEXT = 20;
  private static final String NONE = "(none)";

  /** An element that left or joined, with its index in the list that has it. */
  private record Element(int index, String json) {}

  /** The elements that left and joined a list between the same two that stayed. */
  private record Gap(List<Element> left, List<Element> joined) {}

  private final List<String> lines = new ArrayList<>();

  private Preview() {}

  static List<String> of(String name, JsonNode before, JsonNode after) {
    Preview preview = new Preview();
    preview.compare(name, ChangeLog.print(before), ChangeLog.print(after));
    return preview.lines;
  }

  private void compare(String root, String before, String after) {
    byte[] wanted = after.getBytes(UTF_8);
    JsonNode tree = Json.STANDARD.parse(wanted);
    Map<String, List<Change>> byPlace = new LinkedHashMap<>();
    for (Change change :
        Differ.between(before.getBytes(UTF_8), wanted, Long.MAX_VALUE).orElseThrow()) {
      String path = change.path();
      String place = isOfElement(change) ? path.substring(0, path.lastIndexOf('/')) : path;
      byPlace.computeIfAbsent(place, any -> new ArrayList<>()).add(change);
    }
    byPlace.forEach(
        (place, changes) -> {
          Change first = changes.get(0);
          if (isOfElement(first)) {
            describeList(root + nameOf(place, tree), changes);
          } else {
            replaced(
                root + nameOf(place, tree),
                first.before().orElse(NONE),
                first.after().orElse(NONE));
          }
        });
  }

  private static boolean isOfElement(Change change) {
    return change.kind() == Change.Kind.LEFT || change.kind() == Change.Kind.JOINED;
  }

  /** A JSON Pointer as people write it, such as {@code .items[2].name}. */
  private static String nameOf(String pointer, JsonNode tree) {
    StringBuilder name = new StringBuilder();
    JsonNode parent = tree;
    for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
      String step = rest.getMatchingProperty();
      name.append(parent.isArray() ? "[" + step + "]" : "." + step);
      parent = parent.isArray() ? parent.path(rest.getMatchingIndex()) : parent.path(step);
    }
    return name.toString();
  }

  /** An element that left and joined again has only moved, which one line says for them all. */
  private void describeList(String path, List<Change> changes) {
    Map<String, Integer> surplus = new HashMap<>();
    changes.forEach(
        it ->
            surplus.merge(
                it.after().or(it::before).orElseThrow(),
                it.after().isPresent() ? 1 : -1,
                Integer::sum));
    Map<Integer, Gap> gaps = new TreeMap<>();
    boolean moved = false;
    int left = 0;
    int joined = 0;
    for (Change change : changes) {
      boolean joins = change.after().isPresent();
      String json = change.after().or(change::before).orElseThrow();
      int index = JsonPointer.compile(change.path()).last().getMatchingIndex();
      int stayed = index - joined;
      if (Integer.signum(surplus.getOrDefault(json, 0)) == (joins ? 1 : -1)) {
        surplus.merge(json, joins ? -1 : 1, Integer::sum);
        Gap gap =
            gaps.computeIfAbsent(stayed, any -> new Gap(new ArrayList<>(), new ArrayList<>()));
        (joins ? gap.joined : gap.left).add(new Element(joins ? index : stayed + left, json));
      } else {
        moved = true;
      }
      joined += joins ? 1 : 0;
      left += joins ? 0 : 1;
    }
    if (moved) {
      lines.add(Texts.visible(path) + ": in another order");
    }
    gaps.values().forEach(gap -> describe(path, gap));
  }

  /** Where as many elements joined as left, each was edited in place. */
  private void describe(String path, Gap gap) {
    if (gap.left.size() == gap.joined.size()) {
      for (int at = 0; at < gap.left.size(); at++) {
        Element now = gap.joined.get(at);
        compare(path + "[" + now.index + "]", gap.left.get(at).json, now.json);
      }
    } else {
      gap.left.forEach(it -> add(path + "[" + it.index + "]", it.json, NONE));
      gap.joined.forEach(it -> add(path + "[" + it.index + "]", NONE, it.json));
    }
  }

  /** Long values are shown from just before their first difference. */
  private void replaced(String path, String before, String after) {
    int skipped = Arrays.mismatch(before.toCharArray(), after.toCharArray()) - CONTEXT;
    if (skipped > 0 && Math.max(before.length(), after.length()) > LONGEST_SHOWN) {
      add(path, "..." + before.substring(skipped), "..." + after.substring(skipped));
    } else {
      add(path, before, after);
    }
  }

  private void add(String path, String before, String after) {
    lines.add(Texts.visible(path + ": " + cut(before) + " -> " + cut(after)));
  }

  private static String cut(String text) {
    int more = text.length() - LONGEST_SHOWN;
    return more <= 0
        ? text
        : text.substring(0, LONGEST_SHOWN) + "... (" + more + " more characters)";
  }
}
