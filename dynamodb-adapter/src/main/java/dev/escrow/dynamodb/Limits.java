package dev.escrow.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.storage.Item;
import dev.escrow.storage.Key;

/** DynamoDB's limits, in bytes, checked before a request is sent. */
final class Limits {
  /** AWS says "400 KB", which is at least this however a KB is counted. */
  static final int ITEM_BYTES = 400_000;

  private static final int PARTITION_KEY_BYTES = 2048;
  private static final int SORT_KEY_BYTES = 1024;

  private Limits() {}

  static void check(Item item) {
    checkSize("the item", item.size(), ITEM_BYTES);
  }

  static void check(Key key) {
    checkPartition(key.partition());
    checkSort(key.sort());
  }

  static void checkPartition(String partition) {
    checkKey("the partition key", partition, PARTITION_KEY_BYTES);
  }

  static void checkSort(String sort) {
    checkKey("the sort key", sort, SORT_KEY_BYTES);
  }

  private static void checkKey(String what, String text, int limit) {
    if (text.isEmpty()) {
      throw new Unfit(what + " is empty");
    }
    byte[] bytes = text.getBytes(UTF_8);
    checkSize(what, bytes.length, limit);
    // UTF-8 turns half a surrogate pair into '?', which would be another player's key.
    if (!new String(bytes, UTF_8).equals(text)) {
      throw new Unfit(what + " is not valid Unicode");
    }
  }

  private static void checkSize(String what, int bytes, int limit) {
    if (bytes > limit) {
      throw new Unfit(what + " has " + bytes + " bytes, over the limit of " + limit);
    }
  }
}
