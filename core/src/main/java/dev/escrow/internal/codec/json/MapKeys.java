package dev.escrow.internal.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.std.StdSerializer;
import dev.escrow.internal.codec.value.Refusal;
import java.io.IOException;

/**
 * Writes only the map keys that every supported Jackson can read. Older ones accept more, and a
 * profile must still load after the game upgrades.
 */
final class MapKeys extends StdSerializer<String> {
  private static final long serialVersionUID = 1;
  private static final int MAX_BYTES = 50_000;
  private static final int MAX_BYTES_PER_CHAR = 3;

  MapKeys() {
    super(String.class);
  }

  @Override
  public void serialize(String key, JsonGenerator out, SerializerProvider provider)
      throws IOException {
    out.writeFieldName(requireReadable(key));
  }

  static String requireReadable(String key) {
    if (key.length() > MAX_BYTES / MAX_BYTES_PER_CHAR && key.getBytes(UTF_8).length > MAX_BYTES) {
      throw Refusal.invalid("has a map key that is too long: the limit is " + MAX_BYTES + " bytes");
    }
    for (int i = 0; i < key.length(); i++) {
      if (Character.isSurrogate(key.charAt(i))
          && !Character.isSupplementaryCodePoint(key.codePointAt(i++))) {
        throw Refusal.invalid("has a map key that is not valid Unicode");
      }
    }
    return key;
  }
}
