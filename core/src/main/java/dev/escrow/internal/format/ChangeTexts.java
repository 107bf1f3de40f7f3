package dev.escrow.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.escrow.internal.compression.Compression;
import dev.escrow.storage.Value;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The texts of an entry's changes. Long ones are compressed together, because whatever leaves one
 * party joins another, and so stands in them twice.
 */
final class ChangeTexts {
  static final String PACKED = "packed";

  /** Up to here, an ordinary decision fits one write unit as it is. */
  private static final int LONGEST_PLAIN = 400;

  /** Entries are written and read on the loop, which must not be kept long. */
  private static final int LONGEST_PACKED = 256 * 1024;

  /** JSON cannot hold this character. */
  private static final String SEPARATOR = "\0";

  private final @Nullable Iterator<String> unpacked;

  private ChangeTexts(@Nullable Iterator<String> unpacked) {
    this.unpacked = unpacked;
  }

  /** One frame with all the texts, or null if they should stay with their members. */
  static @Nullable Value packIfLong(List<String> texts) {
    int length = texts.stream().mapToInt(String::length).sum();
    return length <= LONGEST_PLAIN || length > LONGEST_PACKED
        ? null
        : new Value.Bytes(Compression.compress(String.join(SEPARATOR, texts).getBytes(UTF_8)));
  }

  static ChangeTexts of(FieldReader entry) {
    if (!entry.has(PACKED)) {
      return new ChangeTexts(null);
    }
    byte[] joined = Compression.decompress(null, entry.bytes(PACKED).array(), null);
    return new ChangeTexts(
        Arrays.asList(new String(joined, UTF_8).split(SEPARATOR, -1)).iterator());
  }

  /** The text of the next member that has one. */
  String next(FieldReader member) {
    if (unpacked == null) {
      return member.text("changes");
    }
    if (!unpacked.hasNext()) {
      throw member.damaged(PACKED);
    }
    return unpacked.next();
  }
}
