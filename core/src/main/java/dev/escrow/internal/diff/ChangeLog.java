package dev.escrow.internal.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.escrow.Change;
import dev.escrow.Changes;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.codec.json.Json;
import dev.escrow.internal.codec.value.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * One party's changes, in the form in which a ledger entry stores them. They stay text until
 * someone asks, because every commit reads its entry back on the loop. Immutable.
 *
 * @param json a list with {@code [sign, path, values..., identities...]} for each change; empty if
 *     the party was only read
 */
public record ChangeLog(Changes.Status status, int migrations, String json) {
  /** The most that one party's changes may take. */
  public static final int MAX_BYTES = 4096;

  public static final ChangeLog ABSENT = without(Changes.Status.ABSENT, 0);

  /** The sign of each kind of change, in the order of {@link #KINDS}. */
  private static final List<String> SIGNS = List.of("=", "+", "-", ">", "<");

  private static final List<Change.Kind> KINDS =
      List.of(
          Change.Kind.REPLACED,
          Change.Kind.ADDED,
          Change.Kind.REMOVED,
          Change.Kind.JOINED,
          Change.Kind.LEFT);

  /** A log with no changes in it, for this reason. */
  public static ChangeLog without(Changes.Status status, int migrations) {
    return new ChangeLog(status, migrations, "[]");
  }

  /** The log of a party that was not written, so that its history lacks the transaction. */
  public static ChangeLog onlyRead(int migrations) {
    return new ChangeLog(Changes.Status.KEPT, migrations, "");
  }

  /** Whether the party's data is known to have stayed as it was. */
  public boolean isEmpty() {
    return status == Changes.Status.KEPT && listsNothing();
  }

  private boolean listsNothing() {
    return json.isEmpty() || json.equals("[]");
  }

  /** Whether the party is known to have been written. */
  public boolean wasWritten() {
    return status != Changes.Status.ABSENT && !json.isEmpty();
  }

  /** What differs between two encodings. No bytes at all stand for no value. Workers only. */
  public static ChangeLog between(byte[] before, byte[] after, int migrations) {
    return between(before, after, migrations, false);
  }

  /** As the other {@code between}, but what is known to be JSON is not parsed to make sure. */
  public static ChangeLog between(
      byte[] before, byte[] after, int migrations, boolean knownToBeJson) {
    try {
      ChangeLog log =
          Differ.between(before, after, MAX_BYTES)
              .map(list -> of(new Changes(Changes.Status.KEPT, migrations, list)))
              .orElseGet(() -> without(Changes.Status.TOO_LARGE, migrations));
      if (!knownToBeJson) {
        log.parse();
      }
      return log;
    } catch (Refusal notJson) {
      return without(Changes.Status.TURNED_OFF, migrations);
    }
  }

  public static ChangeLog of(Changes changes) {
    StringJoiner list = new StringJoiner(",", "[", "]");
    for (Change change : changes.list()) {
      StringJoiner parts = new StringJoiner(",", "[", "]");
      parts.add('"' + SIGNS.get(KINDS.indexOf(change.kind())) + '"');
      parts.add(quoted(change.path()));
      change.before().ifPresent(parts::add);
      change.after().ifPresent(parts::add);
      change.within().forEach(parts::add);
      list.add(parts.toString());
    }
    String json = list.toString();
    return json.getBytes(UTF_8).length > MAX_BYTES
        ? without(Changes.Status.TOO_LARGE, changes.migrations())
        : new ChangeLog(changes.status(), changes.migrations(), json);
  }

  /** This log without its changes, if it has any. */
  public ChangeLog dropped() {
    return listsNothing() ? this : without(Changes.Status.TOO_LARGE, migrations);
  }

  /**
   * The changes themselves.
   *
   * @throws CorruptDataException if the text is damaged
   */
  public Changes read() {
    return Refusal.reportedFor(null, "a ledger entry's list of changes", this::parse);
  }

  private Changes parse() {
    JsonNode stored = Json.STANDARD.parse((json.isEmpty() ? "[]" : json).getBytes(UTF_8));
    if (!stored.isArray()) {
      throw Refusal.corrupt("is damaged");
    }
    List<Change> list = new ArrayList<>();
    stored.forEach(parts -> list.add(parse(parts)));
    return new Changes(status, migrations, List.copyOf(list));
  }

  private static Change parse(JsonNode stored) {
    int sign = SIGNS.indexOf(stored.path(0).asText());
    String path = stored.path(1).textValue();
    if (sign < 0
        || path == null
        || !(path.isEmpty() || path.startsWith("/"))
        || stored.size() < (sign == 0 ? 4 : 3)) {
      throw Refusal.corrupt("is damaged");
    }
    Change.Kind kind = KINDS.get(sign);
    Deque<String> values = new ArrayDeque<>();
    for (int at = 2; at < stored.size(); at++) {
      values.add(print(stored.get(at)));
    }
    boolean comes = kind == Change.Kind.ADDED || kind == Change.Kind.JOINED;
    Optional<String> before = comes ? Optional.empty() : Optional.of(values.remove());
    Optional<String> after =
        comes || kind == Change.Kind.REPLACED ? Optional.of(values.remove()) : Optional.empty();
    return new Change(kind, path, before, after, List.copyOf(values));
  }

  private static String quoted(String path) {
    for (int at = 0; at < path.length(); at++) {
      char next = path.charAt(at);
      if (next < ' ' || next > '~' || next == '"' || next == '\\') {
        return print(TextNode.valueOf(path));
      }
    }
    return '"' + path + '"';
  }

  /** A value as the text that a {@link Change} holds. */
  public static String print(JsonNode value) {
    return new String(Json.STANDARD.print(value, Integer.MAX_VALUE), UTF_8);
  }

  /** Holds no data, since it may reach a log. */
  @Override
  public String toString() {
    return "ChangeLog[" + status + "]";
  }
}
