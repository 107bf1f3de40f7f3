package dev.escrow.internal.admin;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.internal.diff.Change;
import dev.escrow.internal.diff.JsonDiff;
import dev.escrow.internal.text.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Describes every edit between two trees, a line each, for a person to confirm. One thread. */
final class Preview {
  private static final int LONGEST_SHOWN = 300;
  private static final int CONTEXT = 20;
  private static final String NONE = "(none)";

  /** The elements that left and joined a list between the same two that stayed. */
  private static final class Gap {
    final List<Change.Left> left = new ArrayList<>();
    final List<Change.Joined> joined = new ArrayList<>();
  }

  private final List<String> lines = new ArrayList<>();

  private Preview() {}

  static List<String> of(String name, JsonNode before, JsonNode after) {
    Preview preview = new Preview();
    preview.compare(name, before, after);
    return preview.lines;
  }

  private void compare(String root, JsonNode before, JsonNode after) {
    JsonDiff.between(before, after).stream()
        .collect(groupingBy(Change::path, LinkedHashMap::new, toList()))
        .forEach(
            (path, changes) ->
                describe(path.isEmpty() ? root : root + "." + String.join(".", path), changes));
  }

  private void describe(String path, List<Change> changes) {
    Map<Integer, Gap> gaps = new TreeMap<>();
    int left = 0;
    int joined = 0;
    for (Change change : changes) {
      if (change instanceof Change.Replaced it) {
        replaced(path, it.before().toString(), it.after().toString());
      } else if (change instanceof Change.Added it) {
        add(path, NONE, it.value().toString());
      } else if (change instanceof Change.Removed it) {
        add(path, it.value().toString(), NONE);
      } else if (change instanceof Change.Left it) {
        gaps.computeIfAbsent(it.index() - left++, any -> new Gap()).left.add(it);
      } else if (change instanceof Change.Joined it) {
        gaps.computeIfAbsent(it.index() - joined++, any -> new Gap()).joined.add(it);
      } else {
        lines.add(Texts.visible(path) + ": in another order");
      }
    }
    gaps.values().forEach(gap -> describe(path, gap));
  }

  /** Where as many elements joined as left, each was edited in place. */
  private void describe(String path, Gap gap) {
    if (gap.left.size() == gap.joined.size()) {
      for (int at = 0; at < gap.left.size(); at++) {
        Change.Joined now = gap.joined.get(at);
        compare(path + "[" + now.index() + "]", gap.left.get(at).element(), now.element());
      }
    } else {
      gap.left.forEach(it -> add(path + "[" + it.index() + "]", it.element().toString(), NONE));
      gap.joined.forEach(it -> add(path + "[" + it.index() + "]", NONE, it.element().toString()));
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
