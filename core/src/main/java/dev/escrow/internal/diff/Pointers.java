package dev.escrow.internal.diff;

import java.util.Arrays;
import java.util.List;

/** JSON Pointers, as RFC 6901 defines them. */
public final class Pointers {
  private Pointers() {}

  public static String of(List<String> steps) {
    StringBuilder pointer = new StringBuilder();
    steps.forEach(step -> pointer.append('/').append(step.replace("~", "~0").replace("/", "~1")));
    return pointer.toString();
  }

  static List<String> steps(String pointer) {
    return Arrays.stream(pointer.split("/", -1))
        .skip(1)
        .map(step -> step.replace("~1", "/").replace("~0", "~"))
        .toList();
  }
}
