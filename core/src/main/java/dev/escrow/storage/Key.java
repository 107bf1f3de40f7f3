package dev.escrow.storage;

/**
 * Where an item lives. Both parts are valid Unicode, not empty, and compared exactly.
 *
 * @param partition at most 2,048 bytes of UTF-8
 * @param sort at most 1,024 bytes of UTF-8
 */
public record Key(String partition, String sort) implements Comparable<Key> {
  @Override
  public int compareTo(Key other) {
    int order = partition.compareTo(other.partition);
    return order != 0 ? order : sort.compareTo(other.sort);
  }
}
