package dev.escrow.internal.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.escrow.Change;
import dev.escrow.internal.codec.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies changes to a tree, which need not be the one that they were recorded on. An element is
 * found by its value or its identity, wherever it has shifted to. Nothing is guessed at: a change
 * that does not fit is left out, and reported. One thread at a time.
 */
public final class Replay {
  /** Why a change does not fit. */
  public enum Problem {
    /** The value, the element, or something on the way to it is not there. */
    MISSING,
    /** Something else is there than the change found. */
    DIFFERENT,
    /** Several elements could be the one that was edited. */
    AMBIGUOUS,
    /** A quantity joined or left a list, which would put the others in the wrong places. */
    SHIFTED,
    /** A quantity would fall below zero. */
    NEGATIVE
  }

  /** A change that was left out. */
  public record Misfit(Change change, Problem problem) {}

  /** Holds the tree, so that the root is a property like any other. */
  private final ObjectNode holder = JsonNodeFactory.instance.objectNode();

  private final List<List<String>> quantities;

  /**
   * Starts from a copy of the tree, which is a missing node if there is no value.
   *
   * @param quantities JSON Pointers, in which {@code *} is any one step, to the numbers that move
   *     by their difference. One that is absent counts as zero.
   */
  public Replay(JsonNode tree, Collection<String> quantities) {
    put(holder, "", tree.deepCopy());
    this.quantities = quantities.stream().map(Pointers::steps).toList();
  }

  /** The tree so far, which later changes alter in place. */
  public JsonNode tree() {
    return holder.path("");
  }

  /** Applies the changes that fit, in order, and returns the others. */
  public List<Misfit> apply(List<Change> changes) {
    List<Misfit> misfits = new ArrayList<>();
    for (Change change : changes) {
      Problem problem = apply(change);
      if (problem != null) {
        misfits.add(new Misfit(change, problem));
      }
    }
    return misfits;
  }

  private @Nullable Problem apply(Change change) {
    List<String> steps = Pointers.steps(change.path());
    Iterator<String> identities = change.within().iterator();
    JsonNode parent = holder;
    String name = "";
    for (String step : steps) {
      if (!parent.isArray()) {
        parent = parent.path(name);
      } else {
        List<JsonNode> found =
            candidates(parent, index(name), parse(identities.hasNext() ? identities.next() : "{}"));
        if (found.size() != 1) {
          return found.isEmpty() ? Problem.MISSING : Problem.AMBIGUOUS;
        }
        parent = found.get(0);
      }
      name = step;
    }
    JsonNode before = change.before().map(Replay::parse).orElse(MissingNode.getInstance());
    JsonNode after = change.after().map(Replay::parse).orElse(MissingNode.getInstance());
    if (change.kind() == Change.Kind.JOINED || change.kind() == Change.Kind.LEFT) {
      if (holdsQuantity(before, steps) || holdsQuantity(after, steps)) {
        return Problem.SHIFTED;
      }
      return parent instanceof ArrayNode list
          ? move(list, index(name), before, after)
          : Problem.MISSING;
    }
    JsonNode found = parent.isArray() ? parent.path(index(name)) : parent.path(name);
    if (!parent.isObject() && (found.isMissingNode() || after.isMissingNode())) {
      return Problem.MISSING;
    }
    if (Canonical.same(found, before)) {
      put(parent, name, after);
      return null;
    }
    if (matchesAny(quantities, steps)
        && Stream.of(found, before, after).allMatch(it -> it.isNumber() || it.isMissingNode())) {
      BigDecimal difference = after.decimalValue().subtract(before.decimalValue());
      BigDecimal sum = found.decimalValue().add(difference);
      if (sum.signum() < 0 && difference.signum() < 0 && after.decimalValue().signum() >= 0) {
        return Problem.NEGATIVE;
      }
      put(parent, name, sum.signum() == 0 && after.isMissingNode() ? after : parse(sum.toString()));
      return null;
    }
    return found.isMissingNode() ? Problem.MISSING : Problem.DIFFERENT;
  }

  /** Whether an element is a quantity, or a row of them, which only its place identifies. */
  private boolean holdsQuantity(JsonNode element, List<String> steps) {
    if (!element.isArray()) {
      return element.isNumber() && matchesAny(quantities, steps);
    }
    return IntStream.range(0, element.size())
        .anyMatch(
            at ->
                holdsQuantity(
                    element.get(at), Stream.concat(steps.stream(), Stream.of("" + at)).toList()));
  }

  /** The element at the index if it has the identity, or else all that have. */
  private static List<JsonNode> candidates(JsonNode list, int index, JsonNode identity) {
    if (Identity.matches(identity, list.path(index))) {
      return List.of(list.get(index));
    }
    List<JsonNode> found = new ArrayList<>();
    for (JsonNode element : list) {
      if (Identity.matches(identity, element)) {
        found.add(element);
      }
    }
    return found;
  }

  private static @Nullable Problem move(
      ArrayNode list, int index, JsonNode leaving, JsonNode joining) {
    if (!joining.isMissingNode()) {
      list.insert(index < 0 ? list.size() : index, joining);
      return null;
    }
    OptionalInt found =
        IntStream.concat(IntStream.of(index), IntStream.range(0, list.size()))
            .filter(at -> Canonical.same(list.path(at), leaving))
            .findFirst();
    found.ifPresent(list::remove);
    return found.isPresent() ? null : Problem.MISSING;
  }

  /** Whether a path is one of these, in which {@code *} is any one step. */
  public static boolean matchesAny(Collection<String> patterns, String path) {
    return matchesAny(patterns.stream().map(Pointers::steps).toList(), Pointers.steps(path));
  }

  private static boolean matchesAny(List<List<String>> patterns, List<String> steps) {
    return patterns.stream()
        .anyMatch(
            pattern ->
                pattern.size() == steps.size()
                    && IntStream.range(0, steps.size())
                        .allMatch(
                            at ->
                                pattern.get(at).equals("*")
                                    || pattern.get(at).equals(steps.get(at))));
  }

  private static void put(JsonNode parent, String name, JsonNode value) {
    if (parent instanceof ArrayNode list) {
      list.set(index(name), value);
    } else if (value.isMissingNode()) {
      ((ObjectNode) parent).remove(name);
    } else {
      ((ObjectNode) parent).set(name, value);
    }
  }

  /** Negative if the step is no index. */
  private static int index(String step) {
    return step.matches("[0-9]{1,9}") ? Integer.parseInt(step) : -1;
  }

  private static JsonNode parse(String json) {
    return Json.STANDARD.parse(json.getBytes(UTF_8));
  }
}
