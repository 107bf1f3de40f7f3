package dev.escrow.internal.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.escrow.Change;
import dev.escrow.Conflict;
import dev.escrow.ProfileId;
import dev.escrow.error.EscrowException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.error.InvalidDataException;
import dev.escrow.error.TooLargeException;
import dev.escrow.internal.codec.Checked;
import dev.escrow.internal.codec.RawSchema;
import dev.escrow.internal.codec.Schema;
import dev.escrow.internal.diff.Canonical;
import dev.escrow.internal.diff.Pointers;
import dev.escrow.internal.diff.Replay;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps a restore or an undo from storing what the game could not load. A server asks the store's
 * schema. The operator has none, so it refuses the one thing that a replay can make and the game's
 * class may not hold: a set with an element twice. Workers only.
 */
final class ResultCheck {
  private ResultCheck() {}

  /** The result as the store would load it, or else a conflict is added. */
  static <T> Optional<Checked<T>> open(
      Schema<T> schema, ProfileId profile, RawSchema.Raw result, List<Conflict> conflicts) {
    try {
      schema.checkMigrations(profile, result.migrations());
    } catch (IncompatibleDataException newer) {
      conflicts.add(
          Step.conflictOf(profile, Conflict.Kind.MIGRATION, String.valueOf(newer.getMessage())));
      return Optional.empty();
    }
    try {
      return Optional.of(schema.open(profile, result.bytes(), result.migrations()));
    } catch (InvalidDataException | IncompatibleDataException | TooLargeException refusal) {
      conflicts.add(refused(profile, refusal));
      return Optional.empty();
    }
  }

  static Conflict refused(ProfileId profile, EscrowException refusal) {
    return Step.conflictOf(
        profile, Conflict.Kind.INVALID_RESULT, String.valueOf(refusal.getMessage()));
  }

  /**
   * Reports each list that has come to hold an element twice. One that holds any twice in a known
   * value is no set, and nor is one that the caller has named as a quantity.
   */
  static List<Conflict> repeats(
      Schema<?> schema, ProfileId profile, List<JsonNode> known, JsonNode after, Quantities named) {
    if (!(schema instanceof RawSchema)) {
      return List.of();
    }
    List<String> lists = listsWithRepeats(after);
    known.forEach(tree -> lists.removeAll(Set.copyOf(listsWithRepeats(tree))));
    return lists.stream()
        .filter(path -> !Replay.matchesAny(named.pointers(), path))
        .distinct()
        .map(
            path ->
                new Conflict(
                    Conflict.Kind.INVALID_RESULT,
                    profile,
                    Optional.empty(),
                    Optional.of(
                        new Change(
                            Change.Kind.JOINED,
                            path,
                            Optional.empty(),
                            Optional.empty(),
                            List.of())),
                    List.of(),
                    "this list would hold an element twice; if it is no set, name it as a quantity"))
        .toList();
  }

  private static List<String> listsWithRepeats(JsonNode tree) {
    List<String> found = new ArrayList<>();
    collect(tree, new ArrayList<>(), found);
    return found;
  }

  /** The elements of one list are of one kind, so they share a path. */
  private static void collect(JsonNode node, List<String> path, List<String> found) {
    if (node.isArray()) {
      Set<String> seen = new HashSet<>();
      for (JsonNode element : node) {
        seen.add(Canonical.of(element));
        collectWithin("*", element, path, found);
      }
      if (seen.size() < node.size()) {
        found.add(Pointers.of(path));
      }
    }
    node.properties().forEach(it -> collectWithin(it.getKey(), it.getValue(), path, found));
  }

  private static void collectWithin(
      String step, JsonNode node, List<String> path, List<String> found) {
    path.add(step);
    collect(node, path, found);
    path.remove(path.size() - 1);
  }
}
