package dev.escrow.internal.diff;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Counts the members of a JSON object or list, eight bytes at a time. This is the only work of a
 * diff that grows with the profile, so it looks at nothing but quotes, brackets and commas.
 *
 * @param members how many commas of this container were passed
 * @param next the place after the last of those, or the start if there was none
 * @param close the place of the container's closing bracket; negative if it was not reached
 */
record MemberScan(int members, int next, int close) {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F * ONES;

  /** Outside a text, only the four brackets have all their low seven bits set once these are. */
  private static final long BRACKET_BITS = 0x26 * ONES;

  /**
   * Scans from the start of a member.
   *
   * @param reach it gives up inside a member that is longer than this
   */
  static MemberScan of(byte[] bytes, int start, int limit, int reach) {
    int members = 0;
    int next = start;
    int depth = 0;
    long inText = 0;
    int at = start;
    while (at < limit && at - next <= reach) {
      long word =
          at <= limit - Long.BYTES ? (long) WORDS.get(bytes, at) : lastWord(bytes, at, limit);
      int step = Long.BYTES;
      long backslashes = find(word, '\\');
      if (backslashes != 0) {
        // The word ends at the first, and the next starts after the byte that it escapes.
        int kept = Long.numberOfTrailingZeros(backslashes);
        word &= (1L << kept) - 1;
        step = kept / Byte.SIZE + 2;
      }
      // The product has in each byte the number of quotes so far, which is odd inside a text.
      long quotes = (find(word, '"') * ONES) & ONES;
      long outside = ~(quotes ^ inText) & ONES;
      inText ^= (quotes >>> (Long.SIZE - Byte.SIZE)) * ONES;
      long brackets = ((((word | BRACKET_BITS) & LOW_BITS) + ONES) >>> 7) & outside;
      long opens = brackets & (word >>> 1); // Only an opening one has its second bit set.
      long closes = brackets ^ opens;
      if (depth > Long.bitCount(closes)) {
        depth += Long.bitCount(opens) - Long.bitCount(closes);
      } else {
        for (long marks = brackets | (find(word, ',') & outside); marks != 0; marks &= marks - 1) {
          long mark = Long.lowestOneBit(marks);
          int place = at + Long.numberOfTrailingZeros(mark) / Byte.SIZE;
          if ((mark & opens) != 0) {
            depth++;
          } else if ((mark & closes) != 0) {
            if (--depth < 0) {
              return new MemberScan(members, next, place);
            }
          } else if (depth == 0) {
            members++;
            next = place + 1;
          }
        }
      }
      at += step;
    }
    return new MemberScan(members, next, -1);
  }

  /** Has a 1 in each byte where the word has this character. */
  private static long find(long word, char wanted) {
    long zeroed = word ^ (wanted * ONES);
    return (~(((zeroed & LOW_BITS) + LOW_BITS) | zeroed) >>> 7) & ONES;
  }

  private static long lastWord(byte[] bytes, int from, int limit) {
    long word = 0;
    for (int at = limit - 1; at >= from; at--) {
      word = (word << Byte.SIZE) | (bytes[at] & 0xFF);
    }
    return word;
  }
}
