package dev.escrow.internal.format;

import dev.escrow.storage.Value;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a transaction.
 *
 * @param journal the partition of its journal record
 */
public record Link(String journal, String attempt) {
  static @Nullable Link readOrNull(FieldReader fields, String name) {
    return fields.has(name) ? read(fields, name) : null;
  }

  static Link read(FieldReader fields, String name) {
    String[] parts = fields.text(name).split(" ", 2);
    if (parts.length != 2 || !Journal.isJournal(parts[0])) {
      throw fields.damaged(name);
    }
    return new Link(parts[0], parts[1]);
  }

  Value toValue() {
    return new Value.Text(journal + " " + attempt);
  }
}
