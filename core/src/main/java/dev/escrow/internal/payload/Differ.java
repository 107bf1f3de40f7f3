package dev.escrow.internal.payload;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds a short {@link Edit} from one byte array to another, in linear time. After a difference it
 * first looks close to where the last copy ended, which is enough for a changed value. Only for
 * what was added, removed or moved does it index the source.
 *
 * <p>A zstd dictionary would find much the same, but its frames do not compose, and they spend a
 * dozen bytes on each 128 KB that did not change.
 */
final class Differ {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** How many bytes a value may gain or lose, and the copy still be resumed without the index. */
  private static final int NEAR = 10;

  /** The index holds a window of two words for each stride of the source. */
  private static final int STRIDE = 8;

  /** A source this small has few records to copy names from, so each word of it is indexed. */
  private static final int SMALL = 2048;

  /** A shorter match may be only the names that all records share, so a better one is sought. */
  private static final int CONVINCING = 64;

  /** A match reaches back over earlier pieces for this many times its length, which bounds time. */
  private static final int HINDSIGHT = 16;

  private final byte[] source;
  private final byte[] target;
  private final int stride;
  private final int window;
  private final Edit.Builder edit = new Edit.Builder();
  private int @Nullable [] index;

  /** Where the last copy ended in the source. */
  private int resume;

  /** The match that reaches furthest: its place in the target, and its distance to the source. */
  private int matchStart;

  private int matchEnd;
  private int matchShift;

  private Differ(byte[] source, byte[] target) {
    this.source = source;
    this.target = target;
    this.stride = source.length <= SMALL ? 1 : STRIDE;
    this.window = source.length <= SMALL ? Long.BYTES : 2 * Long.BYTES;
  }

  /** The result's literals are offsets in the target. */
  static Edit between(byte[] source, byte[] target) {
    return new Differ(source, target).run();
  }

  private Edit run() {
    int at = 0;
    while (at + Long.BYTES <= target.length) {
      int unmatched = at - edit.size();
      if (findMatch(at, unmatched)) {
        takeMatch();
        at = matchEnd;
      } else {
        // Long new stretches are crossed faster. An odd step still meets every place in a stride.
        at += (unmatched >> 9) | 1;
      }
    }
    addLiteralUpTo(target.length);
    return edit.build();
  }

  private boolean findMatch(int at, int unmatched) {
    matchEnd = at;
    if (unmatched > NEAR) {
      consider(resume + unmatched, at, Long.BYTES);
    } else {
      for (int skipped = 0; skipped <= NEAR; skipped++) {
        consider(resume + skipped, at, Long.BYTES);
      }
    }
    if (matchEnd == at && (unmatched > NEAR || index != null)) {
      lookUp(at);
    }
    if (matchEnd > at && matchEnd - at < CONVINCING && at > 0 && matchEnd < target.length) {
      for (int ahead = 0; ahead < STRIDE; ahead++) {
        lookUp(at + ahead);
      }
    }
    return matchEnd > at;
  }

  private void lookUp(int at) {
    if (at + window <= target.length) {
      int[] table = index();
      consider(table[slot(target, at, table)], at, window);
    }
  }

  private void consider(int from, int at, int shortest) {
    if (from + Long.BYTES > source.length || word(source, from) != word(target, at)) {
      return;
    }
    int same = Arrays.mismatch(source, from, source.length, target, at, target.length);
    int length = same < 0 ? target.length - at : same;
    if (length >= shortest && at + length > matchEnd) {
      matchStart = at;
      matchEnd = at + length;
      matchShift = from - at;
    }
  }

  /** Extends the match backwards, where it may replace pieces that matched only by chance. */
  private void takeMatch() {
    int lowest = Math.max(0, edit.size() - HINDSIGHT * (matchEnd - edit.size()));
    int start = matchStart;
    while (start > lowest
        && start + matchShift > 0
        && source[start + matchShift - 1] == target[start - 1]) {
      start--;
    }
    edit.retreatTo(start);
    addLiteralUpTo(start);
    edit.add(edit.size() + matchShift, matchEnd - edit.size());
    resume = matchEnd + matchShift;
  }

  private void addLiteralUpTo(int end) {
    edit.add(Edit.LITERAL + edit.size(), Math.max(0, end - edit.size()));
  }

  /** The first of equal windows wins its slot, because in uniform data it matches for longest. */
  private int[] index() {
    int[] table = index;
    if (table == null) {
      table = new int[2 * Integer.highestOneBit(source.length / stride + 1)];
      for (int at = source.length - window; at >= 0; at -= stride) {
        table[slot(source, at, table)] = at;
      }
      index = table;
    }
    return table;
  }

  private int slot(byte[] bytes, int at, int[] table) {
    long hash = word(bytes, at) * 0x9E3779B97F4A7C15L;
    hash =
        (Long.rotateLeft(hash, 32) + word(bytes, at + window - Long.BYTES)) * 0xC2B2AE3D27D4EB4FL;
    return (int) (hash >>> (Long.numberOfLeadingZeros(table.length) + 1));
  }

  private static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }
}
