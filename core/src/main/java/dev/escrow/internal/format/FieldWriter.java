package dev.escrow.internal.format;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers a stored record's fields. What is null or an empty list is left out, to save bytes. */
final class FieldWriter {
  private final Map<String, Value> fields = new HashMap<>();

  FieldWriter put(String name, @Nullable Value value) {
    if (value != null) {
      fields.put(name, value);
    }
    return this;
  }

  FieldWriter text(String name, @Nullable String text) {
    return put(name, text == null ? null : new Value.Text(text));
  }

  FieldWriter whole(String name, long number) {
    return put(name, new Value.Whole(number));
  }

  FieldWriter flag(String name, boolean set) {
    return set ? whole(name, 1) : this;
  }

  FieldWriter all(Map<String, Value> others) {
    fields.putAll(others);
    return this;
  }

  FieldWriter texts(String name, List<String> texts) {
    return list(name, texts, Value.Text::new);
  }

  /** Writes a list, even an empty one, unless it is the one that a reader would assume. */
  FieldWriter textsUnless(List<String> assumed, String name, List<String> texts) {
    return texts.equals(assumed)
        ? this
        : put(name, new Value.Values(texts.stream().<Value>map(Value.Text::new).toList()));
  }

  <E> FieldWriter list(String name, List<E> elements, Function<E, Value> write) {
    return elements.isEmpty()
        ? this
        : put(name, new Value.Values(elements.stream().map(write).toList()));
  }

  <E> FieldWriter nested(String name, @Nullable E element, Function<E, Value> write) {
    return element == null ? this : put(name, write.apply(element));
  }

  Value toValue() {
    return new Value.Fields(fields);
  }

  Item toItem(Key key, Version version) {
    return toItem(key, version, FieldReader.FORMAT);
  }

  Item toItem(Key key, Version version, long format) {
    return new Item(key, version, whole(Proposal.FORMAT, format).fields);
  }

  /** A stored item's next version, with this field set and all else kept, its format too. */
  static Item amend(Item stored, String name, Value value) {
    Map<String, Value> fields = new HashMap<>(stored.fields());
    fields.put(name, value);
    Version version = stored.version();
    return new Item(stored.key(), new Version(version.epoch(), version.sequence() + 1), fields);
  }
}
