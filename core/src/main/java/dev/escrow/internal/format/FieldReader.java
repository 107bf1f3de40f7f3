package dev.escrow.internal.format;

import dev.escrow.ProfileId;
import dev.escrow.error.CorruptDataException;
import dev.escrow.error.IncompatibleDataException;
import dev.escrow.storage.Item;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a stored record's fields, and turns any surprise into a typed error. */
final class FieldReader {
  /** The format that this version writes, and the newest that it reads. */
  static final long FORMAT = 2;

  /**
   * The format of requests, waiters and rulings. They hold nothing that it lacks, and in a rolling
   * upgrade the servers of release 0.1.0 must be able to read them.
   */
  static final long FIRST_FORMAT = 1;

  private final Map<String, Value> fields;
  private final String record;
  private final @Nullable ProfileId subject;

  private FieldReader(Map<String, Value> fields, String record, @Nullable ProfileId subject) {
    this.fields = fields;
    this.record = record;
    this.subject = subject;
  }

  /** Opens an item, refusing a newer format. */
  static FieldReader of(Item item, String record, @Nullable ProfileId subject) {
    FieldReader reader = new FieldReader(item.fields(), record, subject);
    long format = reader.whole(Proposal.FORMAT);
    if (format > FORMAT) {
      throw new IncompatibleDataException(
          subject,
          "the %s record has format %d, and this version of Escrow reads up to %d: upgrade it"
              .formatted(record, format, FORMAT));
    }
    return reader;
  }

  boolean has(String name) {
    return fields.containsKey(name);
  }

  String text(String name) {
    return as(Value.Text.class, fields.get(name), name).text();
  }

  @Nullable String textOrNull(String name) {
    return has(name) ? text(name) : null;
  }

  long whole(String name) {
    return whole(name, Long.MAX_VALUE);
  }

  long whole(String name, long highest) {
    long number = as(Value.Whole.class, fields.get(name), name).number();
    if (number < 0 || number > highest) {
      throw damaged(name);
    }
    return number;
  }

  Value.Bytes bytes(String name) {
    return as(Value.Bytes.class, fields.get(name), name);
  }

  /** A list that is left out when empty. */
  List<String> texts(String name) {
    return values(name).stream().map(value -> as(Value.Text.class, value, name).text()).toList();
  }

  List<Long> wholes(String name) {
    return values(name).stream().map(value -> as(Value.Whole.class, value, name).number()).toList();
  }

  <R> R nested(String name, Function<FieldReader, R> parse) {
    return parse.apply(within(fields.get(name), name));
  }

  <R> @Nullable R nestedOrNull(String name, Function<FieldReader, R> parse) {
    return has(name) ? nested(name, parse) : null;
  }

  <R> List<R> nestedList(String name, Function<FieldReader, R> parse) {
    return values(name).stream().map(value -> parse.apply(within(value, name))).toList();
  }

  /** The texts and numbers that have none of these names. */
  Map<String, Value> plainExcept(Set<String> names) {
    Map<String, Value> plain = new HashMap<>();
    fields.forEach(
        (name, value) -> {
          if (!names.contains(name)
              && (value instanceof Value.Text || value instanceof Value.Whole)) {
            plain.put(name, value);
          }
        });
    return Map.copyOf(plain);
  }

  CorruptDataException damaged(String name) {
    return new CorruptDataException(
        subject, "the " + record + " record's field '" + name + "' is missing or damaged");
  }

  private List<Value> values(String name) {
    return has(name) ? as(Value.Values.class, fields.get(name), name).values() : List.of();
  }

  private FieldReader within(@Nullable Value value, String name) {
    return new FieldReader(as(Value.Fields.class, value, name).fields(), record, subject);
  }

  private <V extends Value> V as(Class<V> type, @Nullable Value value, String name) {
    if (value == null || !type.isInstance(value)) {
      throw damaged(name);
    }
    return type.cast(value);
  }
}
