package dev.escrow.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** The parts of DynamoDB's size rules that items and values share. */
final class Sizes {
  private Sizes() {}

  static int utf8(String text) {
    return text.getBytes(UTF_8).length;
  }

  static int fields(Map<String, Value> fields) {
    int size = 0;
    for (Map.Entry<String, Value> field : fields.entrySet()) {
      size += utf8(field.getKey()) + field.getValue().size();
    }
    return size;
  }
}
