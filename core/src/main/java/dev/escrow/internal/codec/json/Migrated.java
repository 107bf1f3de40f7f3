package dev.escrow.internal.codec.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.escrow.internal.codec.value.Refusal;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stored JSON after its migrations, and what reading it needs to know of them. One thread only. */
public final class Migrated {
  private final byte[] stored;
  private final byte[] bytes;
  private final List<Supplier<byte[]>> reruns;
  private final Map<Integer, JsonNode> rerunTrees = new HashMap<>();
  private @Nullable Set<BigDecimal> storedNumbers;

  /**
   * Describes one load.
   *
   * @param reruns each migrates the stored data again, from a compatible migration that it has
   *     already had, starting with the latest
   */
  public Migrated(byte[] stored, byte[] bytes, List<Supplier<byte[]>> reruns) {
    this.stored = stored;
    this.bytes = bytes;
    this.reruns = reruns;
  }

  /** The result of the migrations. */
  public byte[] bytes() {
    return bytes;
  }

  /** Whether a migration made this number, so that rounding it changes nothing that was stored. */
  boolean computed(JsonNode number) {
    if (storedNumbers == null) {
      storedNumbers = new TreeSet<>();
      addNumbers(Json.STANDARD.parse(stored), storedNumbers);
    }
    return !storedNumbers.contains(Trees.valueOf(number));
  }

  private static void addNumbers(JsonNode node, Set<BigDecimal> numbers) {
    if (node.isNumber()) {
      numbers.add(Trees.valueOf(node));
    }
    node.forEach(part -> addNumbers(part, numbers));
  }

  /**
   * What a compatible migration would have given an object that an older server added after that
   * migration had run. Only the one property is taken, and only if the rest is as stored.
   *
   * @param path the names and indexes that lead to the object
   */
  JsonNode lateAddition(Collection<Object> path, JsonNode object, String name) {
    return rerunsOf(path, object)
        .filter(found -> found.has(name))
        .<JsonNode>map(found -> found.get(name).deepCopy())
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** The object as each rerun leaves it, if that only adds to it. Each runs when it is needed. */
  Stream<JsonNode> rerunsOf(Collection<Object> path, JsonNode object) {
    // The last rerun runs them all. If even that adds no name, the others need not run.
    if (reruns.isEmpty() || hasSameNames(at(path, rerun(reruns.size() - 1)), object)) {
      return Stream.empty();
    }
    return IntStream.range(0, reruns.size())
        .mapToObj(index -> at(path, rerun(index)))
        .filter(found -> onlyAdds(found, object));
  }

  private static boolean hasSameNames(JsonNode found, JsonNode object) {
    return found.isObject()
        && found.size() == object.size()
        && found.properties().stream().allMatch(it -> object.has(it.getKey()));
  }

  private static JsonNode at(Collection<Object> path, JsonNode tree) {
    JsonNode found = tree;
    for (Object step : path) {
      found = step instanceof Integer index ? found.path(index) : found.path((String) step);
    }
    return found;
  }

  private JsonNode rerun(int index) {
    if (!rerunTrees.containsKey(index)) {
      try {
        rerunTrees.put(index, Json.STANDARD.parse(reruns.get(index).get()));
      } catch (Refusal cannotRunTwice) {
        rerunTrees.put(index, MissingNode.getInstance());
      }
    }
    return rerunTrees.get(index);
  }

  private static boolean onlyAdds(JsonNode after, JsonNode before) {
    if (before.isObject()) {
      return before.properties().stream()
          .allMatch(property -> onlyAdds(after.path(property.getKey()), property.getValue()));
    } else if (!before.isArray() || !after.isArray() || before.size() != after.size()) {
      return before.equals(after);
    }
    return IntStream.range(0, before.size()).allMatch(i -> onlyAdds(after.get(i), before.get(i)));
  }
}
