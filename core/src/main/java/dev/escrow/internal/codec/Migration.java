package dev.escrow.internal.codec;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A named change to stored JSON. Servers that lack a compatible one may still open its result.
 *
 * @param messageChange the same change, to a message that was sent without it; null if none was
 *     given
 */
public record Migration(
    String name,
    boolean compatible,
    Consumer<ObjectNode> change,
    @Nullable Consumer<ObjectNode> messageChange) {
  /** Whether an entry in a stored list of migrations is a compatible one's. */
  public static boolean isCompatible(String entry) {
    return entry.endsWith(Migrations.COMPATIBLE);
  }

  /** A migration with no message function. */
  public Migration(String name, boolean compatible, Consumer<ObjectNode> change) {
    this(name, compatible, change, null);
  }
}
