package dev.escrow.storage;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The immutable value of an item's field. An adapter returns it equal to what was written. */
public sealed interface Value {
  /** The size in bytes by DynamoDB's rules. It never errs low. */
  int size();

  /** Valid Unicode, possibly empty. */
  record Text(String text) implements Value {
    @Override
    public int size() {
      return Sizes.utf8(text);
    }
  }

  /** A whole number. */
  record Whole(long number) implements Value {
    @Override
    public int size() {
      return Long.toString(number).length() / 2 + 2;
    }
  }

  /** Values in order, possibly none. */
  record Values(List<Value> values) implements Value {
    public Values {
      values = List.copyOf(values);
    }

    @Override
    public int size() {
      int size = 3 + values.size();
      for (Value value : values) {
        size += value.size();
      }
      return size;
    }
  }

  /** Values by name, possibly none. */
  record Fields(Map<String, Value> fields) implements Value {
    public Fields {
      fields = Map.copyOf(fields);
    }

    @Override
    public int size() {
      return 3 + fields.size() + Sizes.fields(fields);
    }
  }

  /** Bytes, at least one. The array is shared, not copied: nobody may change it. */
  final class Bytes implements Value {
    private final byte[] array;

    public Bytes(byte[] array) {
      this.array = array;
    }

    /** The bytes themselves. */
    public byte[] array() {
      return array;
    }

    @Override
    public int size() {
      return array.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(array);
    }

    @Override
    public String toString() {
      return array.length + " bytes";
    }
  }
}
