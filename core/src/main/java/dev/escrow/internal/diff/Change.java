package dev.escrow.internal.diff;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** One difference between two trees. It shares its nodes with them, so nobody may change those. */
public sealed interface Change {
  /** The names of the fields that lead from the root to the value, or to the list. */
  List<String> path();

  /** A value went from one thing to another. */
  record Replaced(List<String> path, JsonNode before, JsonNode after) implements Change {}

  /** An object gained a field. */
  record Added(List<String> path, JsonNode value) implements Change {}

  /** An object lost a field. */
  record Removed(List<String> path, JsonNode value) implements Change {}

  /** An element joined a list, and has this index in the new one. */
  record Joined(List<String> path, int index, JsonNode element) implements Change {}

  /** An element left a list, and had this index in the old one. */
  record Left(List<String> path, int index, JsonNode element) implements Change {}

  /** The elements that stayed in a list are in another order, beyond shifting. Nothing moved. */
  record Reordered(List<String> path) implements Change {}
}
