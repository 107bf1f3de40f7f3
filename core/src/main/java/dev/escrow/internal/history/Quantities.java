package dev.escrow.internal.history;

import dev.escrow.internal.text.Texts;
import java.util.List;

/** The paths that the caller has named as quantities. Immutable. */
public record Quantities(List<String> pointers) {
  /** Refuses what is no JSON Pointer, since it would match nothing and seem to cause conflicts. */
  public Quantities {
    pointers = List.copyOf(pointers);
    for (String pointer : pointers) {
      if (!pointer.startsWith("/")) {
        throw new IllegalArgumentException(
            "a quantity is a path such as /coins or /resources/*, not " + Texts.quote(pointer));
      }
    }
  }

  public static Quantities of(String... pointers) {
    return new Quantities(List.of(pointers));
  }
}
