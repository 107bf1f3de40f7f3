package dev.escrow.storage;

import java.util.Map;

/**
 * One stored record. No field is named {@code pk}, {@code sk}, {@code epoch} or {@code seq}, so an
 * adapter may keep the key and the version under those names.
 */
public record Item(Key key, Version version, Map<String, Value> fields) {
  /** The names of the key and version attributes, and two numbers of the largest size. */
  private static final int FIXED_BYTES = "pkskepochseq".length() + 2 * 12;

  public Item {
    fields = Map.copyOf(fields);
  }

  /** The size in bytes by DynamoDB's rules, key and version included. It never errs low. */
  public int size() {
    return FIXED_BYTES
        + Sizes.utf8(key.partition())
        + Sizes.utf8(key.sort())
        + Sizes.fields(fields);
  }
}
