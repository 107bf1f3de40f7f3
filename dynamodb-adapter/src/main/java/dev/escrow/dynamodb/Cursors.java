package dev.escrow.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.storage.Key;
import java.util.Base64;

/** Writes the key at which a scan stopped as text that is safe in a URL or a command line. */
final class Cursors {
  private Cursors() {}

  static String of(Key key) {
    return encode(key.partition()) + "." + encode(key.sort());
  }

  static Key toKey(String cursor) {
    int dot = cursor.indexOf('.');
    try {
      return new Key(decode(cursor.substring(0, dot)), decode(cursor.substring(dot + 1)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new Unfit("the cursor did not come from a scan");
    }
  }

  private static String encode(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }

  private static String decode(String text) {
    return new String(Base64.getUrlDecoder().decode(text), UTF_8);
  }
}
